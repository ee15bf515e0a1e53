#include "parsers/slurm/sstat.h"

#include "parsers/slurm/sacct/row.h"
#include "parsers/slurm/sacct/sacct.h"
#include "parsers/text/forwarding_sink.h"
#include "parsers/text/lines.h"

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

  std::size_t MeasureOwn(std::string_view text) override { return rows_->MeasureOwn(text); }
  bool Resumes(std::string_view line) override { return rows_->Resumes(line); }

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
bool OpensSstatOutput(const InputHead& head) {
  const std::optional<sacct::Layout> layout = sacct::ReadHeader(head.text, head.options.renamed_columns);
  if (!layout || !std::ranges::all_of(layout->columns, IsSstatColumn)) return false;
  sacct::RowSplitter splitter(*layout);
  for (std::string_view rows = AfterFirstLine(head.text); !rows.empty();) {
    const std::string_view line = TakeLine(rows);
    if (splitter.IsWholeRow(line)) return Contains(splitter.cells()[layout->IdPosition()], ".");
    if (!sacct::HoldsNothing(line, *layout)) break;
  }
  return false;
}

std::unique_ptr<Splitter> OpenSstat(const InputHead& head) {
  InputHead plain = head;
  plain.raw = head.text;
  return std::make_unique<SstatSplitter>(plain);
}

}  // namespace

const Format kSstatFormat{"sstat", {"jobid", "job id", "job_id"}, OpensSstatOutput, OpenSstat};

}  // namespace effarchive
