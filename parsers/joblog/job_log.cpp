#include "parsers/joblog/job_log.h"

#include "model/strings.h"
#include "parsers/joblog/footer.h"
#include "parsers/joblog/layout.h"
#include "parsers/joblog/log_reader.h"
#include "parsers/joblog/reportseff.h"
#include "parsers/slurm/sacct_fields.h"
#include "parsers/text/lines.h"
#include "parsers/text/plain_text.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

bool OpensSummaryOrRow(std::string_view line) {
  std::string storage;
  line = ToPlainText(line, storage);
  const auto opens = [&](const LogLayout* layout) {
    return layout->kind != LogLayout::Kind::kVerdict && layout->opens(line);
  };
  return std::ranges::any_of(LogLayouts(), opens) || LooksLikeReportseffRow(line);
}

// Where the last summary starts, or failing that the last line.
std::size_t LastSummaryStart(std::string_view text) {
  if (const std::size_t last = LastRecordStart(text, OpensSummaryOrRow); last > 0) {
    // A banner stays with the details under it.
    constexpr std::size_t kBannerSize = 256;
    const std::size_t previous = LastRecordStart(text.substr(0, last), OpensSummaryOrRow);
    return previous > 0 && last - previous < kBannerSize ? previous : last;
  }
  const std::size_t last_line = WholeLinesSize(text);
  return last_line > 0 ? last_line : text.size();
}

// The pieces are of a fixed size at most, so they do not depend on how much text is at hand.
class SummariesSplitter final : public Splitter {
 public:
  explicit SummariesSplitter(const InputHead& head) : reader_(head) {}

  Piece Cut(std::string_view text, bool is_last) override {
    constexpr std::size_t kPieceSize = 1024 * 1024;
    if (text.size() <= kPieceSize && !is_last) return {};
    if (text.size() > kPieceSize) text = text.substr(0, LastSummaryStart(text.substr(0, kPieceSize)));
    Piece piece{text.size(), [this, header = table_header_](std::string_view part, RecordSink& sink) {
                  reader_.ReadPart(part, header, sink);
                }};
    if (std::string header = LastReportseffHeader(text); !header.empty()) table_header_ = std::move(header);
    return piece;
  }

 private:
  const LogReader reader_;
  std::string table_header_;  // Of the reportseff table that the next piece may continue.
};

bool IsLong(const InputHead& head) { return head.text.size() >= InputHead::kSize; }

bool IsFileOfSummaries(const InputHead& head) {
  if (!IsLong(head)) return false;
  return HoldsSummary(head.text, {LogLayout::Kind::kReport, LogLayout::Kind::kFooter}) || StartsWithinFooter(head.tail);
}

bool IsSurelyJobLog(const InputHead& head) {
  // An export may itself have been run as a job, and then starts with its header.
  const bool may_be_export = Contains(FirstLine(head.text), "JobID") || !head.options.fields.empty();
  if (ReadLogName(head.path).is_default && !may_be_export) return true;
  const auto holds_summary = [](std::string_view text) {
    return HoldsSummary(text, {LogLayout::Kind::kReport, LogLayout::Kind::kFooter, LogLayout::Kind::kVerdict});
  };
  return holds_summary(head.text) || holds_summary(head.tail);
}

// A failed export or one without a header, such as `sacct-2025.log`, must be refused and not pass for a log.
bool StartsAsDump(std::string_view text) {
  const std::vector<std::string_view> cells = SplitList(FirstLine(text), '|');
  return text.starts_with("sacct: ") || (cells.size() > 2 && std::ranges::any_of(cells, sacct::IsStateName));
}

bool IsLikelyJobLog(const InputHead& head) {
  if (StartsAsDump(head.text)) return false;
  const LogName name = ReadLogName(head.path);
  // The end of a compressed file has not been seen yet.
  return name.job || (name.is_log && IsLong(head) && head.tail.empty());
}

std::unique_ptr<Splitter> OpenSummaries(const InputHead& head) { return std::make_unique<SummariesSplitter>(head); }

std::unique_ptr<Splitter> OpenJobLog(const InputHead& head) {
  return KeepWhole([reader = LogReader(head)](std::string_view text, RecordSink& sink) { reader.ReadAll(text, sink); });
}

}  // namespace

const Format kSummariesFormat{"job summaries", IsFileOfSummaries, OpenSummaries};
const Format kJobLogFormat{"job log", IsSurelyJobLog, OpenJobLog, Format::Extent::kEnds};
const Format kLikelyJobLogFormat{"job log", IsLikelyJobLog, OpenJobLog, Format::Extent::kEnds};

}  // namespace effarchive
