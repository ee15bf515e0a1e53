#include "model/strings.h"
#include "parsers/joblog/layout.h"

namespace effarchive {

extern const LogLayout kUsageFooterLayout;
extern const LogLayout kSeffLayout;
extern const LogLayout kJobinfoLayout;
extern const LogLayout kJobstatsLayout;
extern const LogLayout kReportseffLayout;
extern const LogLayout kVerdictLayout;
extern const LogLayout kScontrolEchoLayout;
extern const LogLayout kPbsEpilogueLayout;
extern const LogLayout kPbsVerdictLayout;
extern const LogLayout kQstatEchoLayout;

std::span<const LogLayout* const> LogLayouts() {
  static constexpr std::array kLayouts{
      // clang-format off
      &kUsageFooterLayout,
      &kSeffLayout,
      &kJobinfoLayout,
      &kJobstatsLayout,
      &kReportseffLayout,
      &kVerdictLayout,
      &kScontrolEchoLayout,
      &kPbsEpilogueLayout,
      &kPbsVerdictLayout,
      &kQstatEchoLayout,
      // clang-format on
  };
  return kLayouts;
}

bool IsJobIdLine(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of("> \t"), line.size()));
  return Consume(line, "Job ID") && Trim(line).starts_with(':');
}

bool ReadSummaryId(std::string_view text, TextPool& texts, Record& record) {
  const std::optional<JobId> id = TakeJobId(text, texts);
  if (!id || !text.empty()) return false;
  record.id = *id;
  if (id->form == IdForm::kPlain) {
    record.id.form = IdForm::kRaw;
    record.raw_id = id->number;
  }
  return true;
}

}  // namespace effarchive
