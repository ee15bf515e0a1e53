#include "reports/terminal/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/unicode.h"
#include "reports/cells.h"
#include "reports/terminal/ink.h"

namespace effarchive {
namespace {

constexpr int kColumnGap = 2;
// Text gives way in two stages: to this width before any column is dropped, and to the next after.
constexpr int kComfortableText = 24, kNarrowestText = 8;
constexpr int kWidestBar = 40, kNarrowestBar = 10;
// Where nothing is cut, a wider value pushes on the rest of its own row, and pads no other.
constexpr int kWidestPadded = 200;
// The first rows settle the layout, so that a million need not be held. A wider value further down widens its column.
constexpr std::size_t kRowsToMeasure = 10'000;

struct TerminalColumn {
  Heading heading;
  std::size_t index = 0;  // Of its cell in a row.
  int width = 0;
  bool is_cut = false;
  int bar_width = 0;
  double largest = 0;

  // A cut job id would name another job.
  bool CanBeCut() const { return heading.unit == Unit::kText && heading.name != "job_id"; }
  int FullWidth() const { return width + (bar_width > 0 ? 1 + bar_width : 0); }
};

class TerminalTable : public TableSink {
 public:
  TerminalTable(Output& output, const TerminalStyle& style) : output_(output), style_(style) {}

  void Begin(std::string_view title, std::span<const Heading> headings) override {
    title_ = Printable(title);
    for (const Heading& heading : headings) columns_.push_back({heading, columns_.size()});
  }

  void Add(std::span<const Cell> row) override {
    if (is_laid_out_) {
      WriteRow(row);
      return;
    }
    held_.emplace_back(row.begin(), row.end());
    if (held_.size() == kRowsToMeasure) WriteHeld({});
  }

  void Note(std::string_view text) override { note_ = text; }

  void End(std::span<const Cell> total) override {
    if (!is_laid_out_) WriteHeld(total);
    if (!total.empty()) {
      WriteRule();
      WriteRow(total, /*is_total=*/true);
    }
    if (!note_.empty()) WriteWrapped(Ink::kFaint, note_);
    if (dropped_.empty()) return;
    WriteWrapped(Ink::kFaint, fmt::format("No room for: {}", fmt::join(dropped_, ", ")));
  }

 private:
  void WriteHeld(std::span<const Cell> total) {
    Measure(total);
    if (style_.width) Fit();
    is_laid_out_ = true;
    if (!title_.empty()) WriteWrapped(Ink::kBold, title_);
    std::string line;
    for (TerminalColumn& column : columns_) AppendCell(line, column, Printable(TitleOf(column.heading)), Ink::kBold);
    WriteLine(line);
    WriteRule();
    for (const Row& row : std::exchange(held_, {})) WriteRow(row);
  }

  void Measure(std::span<const Cell> total) {
    for (TerminalColumn& column : columns_) {
      const auto make_room = [&](const std::string& text) {
        const int width = DisplayWidth(text);
        if (style_.width || width <= kWidestPadded) column.width = std::max(column.width, width);
      };
      make_room(Printable(TitleOf(column.heading)));
      for (const Row& row : held_) make_room(Readable(column.heading, row[column.index]));
      if (!total.empty()) make_room(Readable(column.heading, total[column.index]));
      if (column.heading.has_bar) column.largest = LargestIn(held_, column.index);
      if (column.largest > 0) column.bar_width = kWidestBar;
    }
  }

  int TableWidth() const {
    int width = -kColumnGap;
    for (const TerminalColumn& column : columns_) width += column.FullWidth() + kColumnGap;
    return width;
  }

  int Excess() const { return std::max(0, TableWidth() - style_.width.value_or(0)); }

  void Fit() {
    // Columns are dropped on trial widths, so that those which stay get back the room that is left over.
    for (std::vector<TerminalColumn> natural = columns_;; columns_ = natural) {
      for (TerminalColumn& column : columns_) {
        if (column.bar_width > 0) column.bar_width = std::max(kNarrowestBar, column.bar_width - Excess());
      }
      NarrowText(kComfortableText);
      if (Excess() == 0 || !DropColumn(natural)) break;
    }
    NarrowText(kNarrowestText);
  }

  bool DropColumn(std::vector<TerminalColumn>& columns) {
    const auto drop_order = [](const TerminalColumn& column) { return column.heading.drop_order; };
    const auto least_needed = std::ranges::max_element(columns.rbegin(), columns.rend(), {}, drop_order);
    if (least_needed == columns.rend() || drop_order(*least_needed) == 0) return false;
    dropped_.insert(dropped_.begin(), Printable(least_needed->heading.name));
    columns.erase(std::prev(least_needed.base()));
    return true;
  }

  // Takes from the widest text column each time.
  void NarrowText(int narrowest) {
    const auto cuttable_width = [](const TerminalColumn& column) { return column.CanBeCut() ? column.width : 0; };
    for (TerminalColumn& column : columns_) {
      if (cuttable_width(column) > style_.width) column.width = *style_.width + 1;
    }
    while (Excess() > 0) {
      TerminalColumn& widest = *std::ranges::max_element(columns_, {}, cuttable_width);
      if (cuttable_width(widest) <= narrowest) return;
      --widest.width;
      widest.is_cut = true;
    }
  }

  void AppendCell(std::string& line, TerminalColumn& column, std::string text, Ink ink, double value = 0) {
    if (column.is_cut) text = Shorten(text, column.width);
    const int width = DisplayWidth(text);
    if (width <= kWidestPadded) column.width = std::max(column.width, width);
    const int padding = std::max(0, column.width - width);
    const bool stands_right = IsQuantity(column.heading.unit);
    if (stands_right) line.append(padding, ' ');
    line += Paint(style_, ink, text);
    if (!stands_right) line.append(padding, ' ');
    if (column.bar_width > 0) {
      const std::string bar = BlockBar(value / column.largest, column.bar_width);
      line += ' ' + Paint(style_, Ink::kAccent, bar) + Repeat(" ", column.bar_width - DisplayWidth(bar));
    }
    line.append(kColumnGap, ' ');
  }

  void WriteRow(std::span<const Cell> row, bool is_total = false) {
    std::string line;
    for (TerminalColumn& column : columns_) {
      const Cell& cell = row[column.index];
      if (!is_total) {
        AppendCell(line, column, Readable(column.heading, cell), InkOf(column.heading, cell),
                   FiniteValue(cell).value_or(0));
      } else if (IsKnown(cell) || (IsQuantity(column.heading.unit) && column.heading.unit != Unit::kCode)) {
        AppendCell(line, column, Readable(column.heading, cell), IsKnown(cell) ? Ink::kBold : Ink::kFaint);
      } else {
        AppendCell(line, column, "", Ink::kPlain);
      }
    }
    WriteLine(line);
  }

  void WriteRule() { WriteLine(Paint(style_, Ink::kFaint, Repeat("─", TableWidth()))); }

  void WriteWrapped(Ink ink, std::string_view text) {
    for (const std::string& line : Wrap(text, style_.width.value_or(DisplayWidth(text)))) {
      WriteLine(Paint(style_, ink, line));
    }
  }

  void WriteLine(std::string_view line) {
    output_.Write(line.substr(0, line.find_last_not_of(' ') + 1));
    output_.Write("\n");
  }

  Output& output_;
  TerminalStyle style_;
  std::string title_, note_;
  std::vector<TerminalColumn> columns_;
  std::vector<std::string> dropped_;
  std::vector<Row> held_;
  bool is_laid_out_ = false;
};

}  // namespace

std::unique_ptr<TableSink> OpenTerminalTable(Output& output, const TerminalStyle& style) {
  return std::make_unique<TerminalTable>(output, style);
}

}  // namespace effarchive
