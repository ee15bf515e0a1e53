#include "parsers/slurm/sstat.h"

#include "parsers/slurm/sacct.h"
#include "parsers/slurm/sacct_detect.h"
#include "parsers/slurm/sacct_row.h"
#include "parsers/text/forwarding_sink.h"
#include "parsers/text/lines.h"
#include "parsers/text/screen_format.h"

namespace effarchive {
namespace {

// Turns the steps that the sacct reader finds into those of running jobs.
class RunningStepSink final : public ForwardingSink {
 public:
  using ForwardingSink::Accept;
  using ForwardingSink::ForwardingSink;

  // Its warnings advise on a sacct command.
  void Warn(std::string /*message*/) override {}

  void Accept(const Record& row) override {
    Record step = row;
    step.source = Source::kSstat;
    step.state = State::kRunning;
    if (step.id.form == IdForm::kPlain) {
      step.id.form = IdForm::kRaw;
      step.raw_id = step.id.number;
    }
    // The sum and the mean are of the latest sample, and only the maximum is a peak.
    if (const Number latest = step.sum_rss_bytes.Or(step.ave_rss_bytes * step.tasks);
        latest && latest < step.max_rss_bytes) {
      step.sum_rss_bytes = step.max_rss_bytes;
    }
    ForwardingSink::Accept(Record{.id = step.id, .raw_id = step.raw_id, .source = step.source, .state = step.state});
    ForwardingSink::Accept(step);
  }
};

class SstatSplitter final : public Splitter {
 public:
  explicit SstatSplitter(const InputHead& head) : rows_(kSacctFormat.open(head)) {}

  Piece Cut(std::string_view text, bool is_last) override {
    Piece piece = rows_->Cut(text, is_last);
    return {piece.size, [parse = std::move(piece.parse)](std::string_view rows, RecordSink& sink) {
              RunningStepSink steps(sink);
              parse(rows, steps);
            }};
  }

 private:
  std::unique_ptr<Splitter> rows_;
};

bool IsSstatColumn(const sacct::Column& column) {
  using enum sacct::Field;
  const bool is_of_any_row = column.field == kJobId || column.field == kNodeList || column.field == kAllocTres;
  return is_of_any_row || column.filled_in == sacct::FilledIn::kStepRows ||
         column.filled_in == sacct::FilledIn::kSomeRows;
}

// sacct can print the same columns, but it starts with a job's own row.
bool IsSstatOutput(const InputHead& head) {
  const std::optional<sacct::Header> header = sacct::FindHeader(head.text);
  if (!header || !std::ranges::all_of(header->layout.columns, IsSstatColumn) || !kSacctFormat.recognise(head)) {
    return false;
  }
  sacct::RowSplitter splitter(header->layout);
  for (std::string_view rows = head.text.substr(header->end); !rows.empty();) {
    if (splitter.IsWholeRow(TakeLine(rows))) return Contains(splitter.cells()[header->layout.IdPosition()], ".");
  }
  return false;
}

std::unique_ptr<Splitter> OpenSstat(const InputHead& head) { return std::make_unique<SstatSplitter>(head); }

}  // namespace

const Format kSstatFormat = ScreenFormat<IsSstatOutput, OpenSstat>("sstat");

}  // namespace effarchive
