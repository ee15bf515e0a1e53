#include "parsers/slurm/sacct/reach.h"

#include <utility>

#include "parsers/slurm/sacct/detect.h"
#include "parsers/text/lines.h"
#include "parsers/text/scan.h"

namespace effarchive::sacct {

DumpReach::DumpReach(const Layout& layout) : layout_(layout), id_position_(layout.IdPosition()), splitter_(layout) {
  for (std::size_t i = 0; i < std::min(id_position_, layout.widths.size()); ++i) id_offset_ += layout.widths[i] + 1;
  for (const std::size_t width : layout.widths) row_size_ += width + 1;
}

// The quick test, which nearly every row passes, damaged or not, and next to nothing else.
bool DumpReach::HasIdInPlace(std::string_view line) const {
  const auto goes_on_as_id = [](char c) { return c == '.' || c == '_' || c == '+'; };
  if (layout_.delimiter.empty()) {
    if (layout_.widths.empty() || line.size() <= id_offset_ + layout_.widths[id_position_] + 1) return false;
    std::string_view id = Trim(line.substr(id_offset_, layout_.widths[id_position_] + 1));
    return id.size() <= layout_.widths[id_position_] && !Contains(id, " ") && TakeDigits(id) &&
           (id.empty() || goes_on_as_id(id.front()));
  }
  const char delimiter = layout_.delimiter.front();
  for (std::size_t i = 0; i < id_position_; ++i) {
    line.remove_prefix(std::min(std::min(line.find(delimiter), line.size()) + layout_.delimiter.size(), line.size()));
  }
  if (line.starts_with('"')) line.remove_prefix(1);
  if (!TakeDigits(line) || line.empty()) return false;
  return line.front() == delimiter ||
         ((goes_on_as_id(line.front()) || line.front() == '"') && line.find(delimiter) != std::string_view::npos);
}

// A program prints such lines, and a row has more.
bool DumpReach::IsBareNumber(std::string_view line) const {
  return layout_.columns.size() > 1 && Trim(line).find_first_not_of("0123456789.") == std::string_view::npos;
}

// As a row has whose id is damaged. Another table's header has no number, and other formats start with a key.
bool DumpReach::HasItsCells(std::string_view line) const {
  if (layout_.delimiter.empty() || layout_.columns.size() < 3 || std::ranges::none_of(line, IsDigit)) return false;
  Cells cells;
  SplitCells(line, layout_.delimiter, cells);
  return cells.size() == layout_.columns.size() && cells.front().find_first_of("={ ") == std::string_view::npos &&
         !ReadHeader(line, {});
}

bool DumpReach::IsRowOfTable(std::string_view line) {
  return !IsBareNumber(line) && splitter_.IsWholeRow(line) && splitter_.FillsWhatEveryRowDoes();
}

bool DumpReach::IsOwn(std::string_view line) {
  if (!layout_.delimiter.empty()) {
    return HasIdInPlace(line) || HoldsNothing(line, layout_) || splitter_.IsWholeRow(line) || HasItsCells(line);
  }
  // One that fits in no way was cut short, and is to be set aside.
  if (HasIdInPlace(line) && (line.size() == row_size_ || !splitter_.IsWholeRow(line))) return true;
  return HoldsNothing(line, layout_) || IsRowOfTable(line);
}

bool DumpReach::FitsBelowHeader(std::string_view text) {
  constexpr int kMostLinesToFirstRow = 24;
  int other_lines = 0;
  while (!text.empty() && other_lines < kMostLinesToFirstRow) {
    const std::string_view line = TakeLine(text);
    if (HoldsNothing(line, layout_)) continue;
    if (other_lines == 0 ? IsOwn(line) : Resumes(line)) return true;
    other_lines += Trim(line) == Trim(layout_.header_line) ? 0 : 1;
  }
  return other_lines == 0;
}

// The first line, and those after it that are rows at a glance.
std::size_t DumpReach::MeasurePlainRows(std::string_view text) const {
  if (id_position_ == 0 && layout_.delimiter.size() == 1 && !text.starts_with('"')) {
    return FindLineWithoutId(text, layout_.delimiter.front());
  }
  return MeasureLines(text, [this](std::string_view line) {
    return HasIdInPlace(line) && (!layout_.delimiter.empty() || line.size() == row_size_);
  });
}

std::size_t DumpReach::MeasureOwn(std::string_view text) {
  const auto fits = [this](std::string_view row) { return splitter_.Split(row) != RowSplitter::Outcome::kNoFit; };
  std::string_view rest = text;
  for (std::string_view above; !rest.empty();) {
    // The first line that is left is a row.
    const std::size_t size = MeasurePlainRows(rest);
    const std::string_view last = FirstLine(rest.substr(LineStart(rest, size - 1)));
    if (!last.empty()) above = last;
    rest.remove_prefix(size);
    while (!rest.empty() && !IsOwn(FirstLine(rest))) {
      const bool is_whole = above.empty() || (fits(above) && !splitter_.LeavesQuoteOpen(above));
      if (is_whole || !splitter_.TakeContinuedRow(std::exchange(above, {}), rest, fits))
        return text.size() - rest.size();
    }
  }
  return text.size();
}

bool DumpReach::Resumes(std::string_view line) {
  if (std::ranges::none_of(line, IsDigit) || !Contains(line, layout_.delimiter)) return false;
  if (layout_.delimiter.empty() && !IsRowOfTable(line)) return false;
  return splitter_.IsWholeRow(line) && ReadsInEitherDateOrder(layout_, splitter_.cells());
}

bool DumpReach::StartsRow(std::string_view line, bool must_be_of_job) {
  if (!splitter_.IsWholeRow(line)) return false;
  if (!must_be_of_job) return true;
  std::string_view id = splitter_.cells()[id_position_];
  TextPool texts;
  return TakeJobId(id, texts) && id.empty();
}

}  // namespace effarchive::sacct
