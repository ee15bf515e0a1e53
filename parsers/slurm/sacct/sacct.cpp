#include "parsers/slurm/sacct/sacct.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>

#include "parsers/slurm/sacct/detect.h"
#include "parsers/slurm/sacct/reach.h"
#include "parsers/slurm/sacct/rows.h"
#include "parsers/text/lines.h"
#include "parsers/text/plain_text.h"

namespace effarchive::sacct {
namespace {

DateOrder DateOrderOf(const InputHead& head, const Layout& layout) {
  const bool has_stamps = std::ranges::count(layout.columns, Shape::kStamp, &Column::shape) > 0;
  if (head.options.date_order != DateOrder::kUnknown || !has_stamps) return head.options.date_order;
  const DateOrder at_head = ProvenDateOrder(head.text);
  return at_head != DateOrder::kUnknown ? at_head : ProvenDateOrder(head.tail);
}

std::string DescribeLacks(const Layout& layout) {
  constexpr std::size_t kMostNamed = 8;
  std::string lacks = DescribeMissingColumns(layout.columns);
  if (lacks.empty() || layout.unknown_names.empty()) return lacks;
  const std::span names = std::span(layout.unknown_names).first(std::min(kMostNamed, layout.unknown_names.size()));
  return fmt::format("{}\nIts columns {} are not known. If one is sacct's, say which, as in --fields {}=AllocCPUS",
                     lacks, fmt::join(names, ", "), names.front());
}

class DumpSplitter final : public Splitter {
 public:
  DumpSplitter(const InputHead& head, Layout layout, bool reads_raw_text)
      : layout_(std::move(layout)),
        lacks_(DescribeLacks(layout_)),
        stamps_(head.options.zone, DateOrderOf(head, layout_)),
        reads_raw_text_(reads_raw_text) {}

  std::size_t MeasureOwn(std::string_view text) override { return reach_.MeasureOwn(text); }
  bool Resumes(std::string_view line) override { return reach_.Resumes(line); }
  std::string_view header() const override { return Trim(layout_.header_line); }
  bool ReadsRawText() const override { return reads_raw_text_; }

  Piece Cut(std::string_view text, bool is_last) override {
    // A piece ends before a row, so that no row of several lines is torn. In a table it ends before a job, since a
    // step whose id was cut is known only by the job above it.
    const bool keeps_steps_with_job = layout_.delimiter.empty() && text.size() < kMaxPieceSize / 4;
    const auto starts_piece = [&](std::string_view line) { return reach_.StartsRow(line, keeps_steps_with_job); };
    return {is_last ? text.size() : LastRecordStart(text, starts_piece),
            [this, is_last](std::string_view rows, RecordSink& sink) {
              if (Trim(FirstLine(rows)) == header()) TakeLine(rows);
              if (!lacks_.empty() && !rows.empty()) sink.Warn(lacks_);
              ReadRows(rows, layout_, is_last ? FollowedBy::kOtherText : FollowedBy::kRows, stamps_, sink);
            }};
  }

 private:
  const Layout layout_;
  const std::string lacks_;
  const StampReader stamps_;
  const bool reads_raw_text_;
  DumpReach reach_{layout_};
};

bool OpensDump(const InputHead& head) {
  const std::optional<Layout> layout = DetectLayout(head);
  if (!layout || FirstLine(head.text) != layout->header_line) return layout.has_value();
  DumpReach reach(*layout);
  const std::string_view below = AfterFirstLine(head.text);
  // A job's program may print a table of its own `jobs`, where sacct prints none but its own names.
  if (head.is_in_log && !layout->delimiter.empty() &&
      (!Contains(layout->header_line, "JobID") || !layout->unknown_names.empty())) {
    return layout->columns.size() > layout->unknown_names.size() + 2 && reach.Resumes(FirstLine(below));
  }
  return reach.FitsBelowHeader(below);
}

// Only the header tells that a dump was copied from a screen: a job's name may hold anything, and a no-break space
// may be the delimiter.
std::unique_ptr<Splitter> OpenDump(const InputHead& head) {
  Layout plain = DetectLayout(head).value();
  const std::string_view header = FirstLine(head.raw);
  if (!IsDecorated(header)) return std::make_unique<DumpSplitter>(head, std::move(plain), /*reads_raw_text=*/true);
  InputHead as_it_stands = head;
  as_it_stands.text = head.raw;
  const bool is_from_screen = Contains(header, "\x1b") || !plain.widths.empty();
  std::optional<Layout> raw = is_from_screen ? std::nullopt : DetectLayout(as_it_stands);
  return std::make_unique<DumpSplitter>(head, raw.value_or(std::move(plain)), raw.has_value());
}

}  // namespace
}  // namespace effarchive::sacct

namespace effarchive {

const Format kSacctFormat{"sacct", {"jobid", "job id", "job_id"}, sacct::OpensDump, sacct::OpenDump};

}  // namespace effarchive
