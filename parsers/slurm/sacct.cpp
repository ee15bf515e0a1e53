#include "parsers/slurm/sacct.h"

#include <memory>
#include <vector>

#include "parsers/slurm/sacct_detect.h"
#include "parsers/slurm/sacct_row.h"
#include "parsers/slurm/sacct_rows.h"
#include "parsers/text/lines.h"
#include "parsers/text/plain_text.h"
#include "parsers/text/screen_format.h"

namespace effarchive::sacct {
namespace {

// The rows between two headers, or between a header and the edge of a piece.
struct Stretch {
  std::size_t start, end;
  std::shared_ptr<const Layout> layout;
  FollowedBy next;
};

bool NamesWholeJob(const Layout& layout, std::span<const std::string_view> cells) {
  std::string_view id = cells[layout.IdPosition()];
  TextPool texts;
  return TakeJobId(id, texts) && id.empty();
}

class DumpSplitter final : public Splitter {
 public:
  explicit DumpSplitter(const InputHead& head)
      : layout_(std::make_shared<Layout>(DetectLayout(head).value())), stamps_(head.options.zone, DateOrderOf(head)) {}

  Piece Cut(std::string_view text, bool is_last) override {
    if (!is_last) text = text.substr(0, WholeLinesSize(text));
    std::vector<Stretch> stretches = FindStretches(text);
    if (!is_last && !ShortenToWholeRows(text, stretches)) return {};
    layout_ = stretches.back().layout;
    const std::size_t size = stretches.back().end;
    return {size, [this, stretches = std::move(stretches)](std::string_view piece, RecordSink& sink) {
              for (const Stretch& stretch : stretches) Parse(piece, stretch, sink);
            }};
  }

 private:
  static DateOrder DateOrderOf(const InputHead& head) {
    if (head.options.date_order != DateOrder::kUnknown) return head.options.date_order;
    const DateOrder at_head = ProvenDateOrder(head.text);
    return at_head != DateOrder::kUnknown ? at_head : ProvenDateOrder(head.tail);
  }

  // Dumps that were joined bring their own headers, which may differ.
  std::vector<Stretch> FindStretches(std::string_view text) const {
    std::vector<Stretch> stretches{{0, text.size(), layout_, FollowedBy::kRows}};
    std::size_t from = 0;
    while (std::optional<Header> header = FindHeader(text.substr(from), stretches.back().layout.get())) {
      stretches.back().end = from + header->start;
      stretches.back().next = FollowedBy::kHeader;
      from += header->end;
      stretches.push_back({from, text.size(), std::make_shared<Layout>(std::move(header->layout)), FollowedBy::kRows});
    }
    return stretches;
  }

  // Ends the piece before a row or a header, so that no row of several lines is torn. False if nothing is left.
  static bool ShortenToWholeRows(std::string_view text, std::vector<Stretch>& stretches) {
    Stretch& last = stretches.back();
    const Layout& layout = *last.layout;
    const std::string_view rows = text.substr(last.start);
    RowSplitter splitter(layout);
    // In a table, a step whose id was cut is known only by the job above it.
    const bool keeps_steps_with_job = layout.delimiter.empty() && rows.size() < kMaxPieceSize / 4;
    const std::size_t size = LastRecordStart(rows, [&](std::string_view line) {
      if (!splitter.IsWholeRow(line)) return false;
      return !keeps_steps_with_job || NamesWholeJob(layout, splitter.cells());
    });
    last.end = last.start + size;
    if (size == 0) stretches.pop_back();
    return !stretches.empty() && stretches.back().end > 0;
  }

  void Parse(std::string_view piece, const Stretch& stretch, RecordSink& sink) const {
    if (stretch.start == stretch.end) return;
    std::string lacks = DescribeMissingColumns(stretch.layout->columns);
    if (!lacks.empty()) sink.Warn(std::move(lacks));
    ReadRows(piece.substr(stretch.start, stretch.end - stretch.start), *stretch.layout, stretch.next, stamps_, sink);
  }

  std::shared_ptr<const Layout> layout_;
  StampReader stamps_;
};

bool IsDump(const InputHead& head) { return DetectLayout(head).has_value(); }
std::unique_ptr<Splitter> OpenDump(const InputHead& head) { return std::make_unique<DumpSplitter>(head); }

// Only the header tells that a dump was copied from a screen: a job's name may hold anything, and a no-break space
// may be the delimiter.
bool IsCopiedFromScreen(const InputHead& head) {
  if (!IsDecorated(head.text)) return false;
  std::string storage;
  const std::optional<Header> header = FindHeader(Undecorated(head.text, storage));
  if (!header) return false;
  const std::string_view line = head.text.substr(header->start, header->end - header->start);
  return Contains(line, "\x1b") || (IsDecorated(line) && !header->layout.widths.empty());
}

}  // namespace
}  // namespace effarchive::sacct

namespace effarchive {

const Format kSacctFormat{
    .name = "sacct",
    .recognise =
        [](const InputHead& head) {
          return sacct::IsCopiedFromScreen(head) ? RecogniseUndecorated(head, sacct::IsDump) : sacct::IsDump(head);
        },
    .open =
        [](const InputHead& head) {
          return sacct::IsCopiedFromScreen(head) ? OpenUndecorated(head, sacct::OpenDump) : sacct::OpenDump(head);
        },
};

}  // namespace effarchive
