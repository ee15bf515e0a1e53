#include "parsers/slurm/sacct/row.h"

#include "base/strings.h"
#include "parsers/text/lines.h"

namespace effarchive::sacct {

RowSplitter::RowSplitter(const Layout& layout) : layout_(layout), aligner_(layout) {}

RowSplitter::Outcome RowSplitter::Split(std::string_view row) {
  const Outcome outcome = layout_.delimiter.empty() ? SplitTable(row) : SplitDelimited(row);
  if (outcome == Outcome::kNoFit) cells_.clear();  // They may be left from an earlier row, whose text is gone.
  cells_.resize(layout_.columns.size());
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const bool keeps_blanks = layout_.columns[i].shape == Shape::kFreeText && !layout_.has_padded_cells;
    if (!keeps_blanks || layout_.delimiter.empty()) cells_[i] = Trim(cells_[i]);
  }
  return outcome;
}

RowSplitter::Outcome RowSplitter::SplitDelimited(std::string_view row) {
  const std::size_t columns = layout_.columns.size();
  while (layout_.row_filler != 0 && row.ends_with(layout_.row_filler)) row.remove_suffix(1);
  if (Contains(row, "\"") && SplitQuotedCells(row, layout_.delimiter, unquoted_, cells_)) {
    if (cells_.size() == columns) return Outcome::kAligned;
    // A spreadsheet that did not know the delimiter quotes the row as one cell.
    if (cells_.size() == 1) row = cells_.front();
  }
  SplitCells(row, layout_.delimiter, pieces_);
  if (pieces_.size() + 1 == columns && layout_.columns.back().name.empty()) pieces_.push_back(row.substr(row.size()));
  if (pieces_.size() < columns) return Outcome::kNoFit;
  if (pieces_.size() > columns || Contains(row, "\n")) return aligner_.Align(pieces_, cells_);
  cells_ = pieces_;
  return Outcome::kAligned;
}

RowSplitter::Outcome RowSplitter::SplitTable(std::string_view row) {
  if (!layout_.widths.empty() && SplitByWidths(row)) return Outcome::kAligned;
  if (Contains(row, "\n")) return Outcome::kNoFit;
  SplitWords(row, pieces_);
  // Under an aligned header, a row that has words missing as well as its alignment is damaged, not pasted.
  if (!layout_.widths.empty() && pieces_.size() < layout_.columns.size()) return Outcome::kNoFit;
  const Outcome outcome = aligner_.Align(pieces_, cells_);
  return outcome == Outcome::kAmbiguous || FillsWhatEveryRowDoes() ? outcome : Outcome::kNoFit;
}

bool RowSplitter::FillsWhatEveryRowDoes() const {
  return std::ranges::equal(layout_.columns, cells_, [](const Column& column, std::string_view cell) {
    const bool may_be_empty =
        column.shape == Shape::kTres || column.shape == Shape::kWord || column.shape == Shape::kFreeText;
    return column.filled_in != FilledIn::kAllRows || may_be_empty || !cell.empty();
  });
}

bool RowSplitter::SplitByWidths(std::string_view row) {
  cells_.clear();
  for (std::size_t i = 0; i < layout_.widths.size(); ++i) {
    std::size_t width = layout_.widths[i];
    const Shape shape = layout_.columns[i].shape;
    // sacct never cuts these: they widen their cell and push the rest of the row along.
    if ((shape == Shape::kNumber || shape == Shape::kDuration) && !row.empty() && IsDigit(row.front())) {
      width = std::max(width, std::min(row.find(' '), row.size()));
    }
    const std::string_view cell = row.substr(0, width);
    // Blanks at the end of a row may have been stripped, but a cell that is set to the right cannot end early.
    const bool ends_early = cell.size() < width && cell.starts_with(' ') && !Trim(cell).empty();
    row.remove_prefix(cell.size());
    if (ends_early || (!row.empty() && !Consume(row, " "))) return false;
    cells_.push_back(cell);
  }
  return Trim(row).empty();
}

bool RowSplitter::IsWholeRow(std::string_view line) {
  if (Split(line) == Outcome::kNoFit) return false;
  std::string_view id = cells_[layout_.IdPosition()];
  return TakeDigits(id) && (id.empty() || Contains("._+", id.substr(0, 1))) && !Contains(id, " ");
}

bool RowSplitter::LeavesQuoteOpen(std::string_view line) const {
  return Contains(line, layout_.delimiter + '"') && std::ranges::count(line, '"') % 2 == 1;
}

bool RowSplitter::MayContinue(std::string_view text) {
  std::size_t columns_reached = 0;
  if (!layout_.delimiter.empty()) {
    SplitCells(text, layout_.delimiter, pieces_);
    columns_reached = std::min(pieces_.size(), layout_.columns.size());
  }
  for (std::size_t start = 0; columns_reached < layout_.widths.size() && start <= text.size(); ++columns_reached) {
    start += layout_.widths[columns_reached] + 1;
  }
  return std::ranges::count(std::span(layout_.columns).first(columns_reached), Shape::kFreeText, &Column::shape) > 0;
}

bool RowSplitter::TakeContinuedRow(std::string_view first_line, std::string_view& text, const RowTest& is_read) {
  const RowTest is_whole = [this](std::string_view row) { return IsWholeRow(row); };
  const StopTest is_row = [this](std::string_view line, std::string_view) { return IsWholeRow(line); };
  const StopTest starts_row = [&](std::string_view line, std::string_view rest) {
    return IsWholeRow(line) || JoinLines(line, rest, is_whole, is_row);
  };
  // sacct quotes nothing, so the open quote of a line that is a row as it stands may be a user's own.
  return JoinLines(first_line, text, is_read, IsWholeRow(first_line) ? starts_row : is_row);
}

bool RowSplitter::JoinLines(std::string_view first_line, std::string_view& text, const RowTest& is_read,
                            const StopTest& stops) {
  if (!LeavesQuoteOpen(first_line) && !MayContinue(first_line)) return false;
  std::string_view rest = text;
  for (int lines = 1; lines < kMaxLinesInRow && !rest.empty(); ++lines) {
    const std::string_view line = TakeLine(rest);
    if (stops(line, rest)) return false;
    if (!layout_.delimiter.empty() && !Contains(line, layout_.delimiter) && !Contains(line, "\"")) continue;
    std::string row(Spanning(first_line, line));
    std::erase(row, '\r');
    if (is_read(row)) {
      text = rest;
      return true;
    }
  }
  return false;
}

}  // namespace effarchive::sacct
