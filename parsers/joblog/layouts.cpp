#include "parsers/joblog/layout.h"

namespace effarchive {

extern const LogLayout kLsfReportLayout;
extern const LogLayout kUsageFooterLayout;
extern const LogLayout kSummaryLayout;
extern const LogLayout kGnuTimeLayout;
extern const LogLayout kKillMessageLayout;
extern const LogLayout kPbsKillMessageLayout;

std::span<const LogLayout* const> LogLayouts() {
  static constexpr std::array kLayouts{&kLsfReportLayout,   &kUsageFooterLayout,    &kSummaryLayout,  &kGnuTimeLayout,
                                       &kKillMessageLayout, &kPbsKillMessageLayout, &kStrayRowsLayout};
  return kLayouts;
}

std::vector<std::string_view> UnclaimedText(std::string_view text, const Log& log) {
  std::vector<std::string_view> stretches;
  const char* from = text.data();
  const char* end = text.data() + text.size();
  for (const std::string_view claimed : log.claimed) {
    if (claimed.data() > from) stretches.emplace_back(from, claimed.data());
    from = std::max(from, claimed.data() + claimed.size());
  }
  if (from < end) stretches.emplace_back(from, end);
  return stretches;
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
