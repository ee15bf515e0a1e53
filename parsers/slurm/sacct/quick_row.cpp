#include "parsers/slurm/sacct/quick_row.h"

#include <cstring>

#include "base/strings.h"
#include "parsers/slurm/sacct/align.h"
#include "parsers/slurm/sacct/list_joiner.h"
#include "parsers/text/scan.h"

namespace effarchive::sacct {
namespace {

// As Trim, but eight blanks at a time.
std::string_view TrimWide(std::string_view cell) {
  constexpr std::uint64_t kBlanks = 0x2020'2020'2020'2020;
  for (std::size_t blanks = 8; blanks == 8;) {
    blanks = std::min<std::size_t>(std::countr_zero(LoadWord<std::uint64_t>(cell.data()) ^ kBlanks) / 8, cell.size());
    cell.remove_prefix(blanks);
  }
  return Trim(cell);
}

}  // namespace

QuickRow::QuickRow(const Layout& layout) : layout_(layout), starts_(layout.columns.size() + 2) {}

bool QuickRow::Split(std::string_view line) {
  if (!(layout_.delimiter.empty() ? SplitTable(line) : SplitDelimited(line))) return false;
  starts_.back() = starts_[layout_.columns.size()] + 1;
  const std::string_view id = cells()[layout_.IdPosition()];
  return !id.empty() && IsDigit(id.front());
}

bool QuickRow::SplitDelimited(std::string_view line) {
  if (layout_.delimiter.size() > 1 || layout_.has_padded_cells || layout_.row_filler != 0) return false;
  const std::size_t most_pieces = layout_.columns.size() + Aligner::kMaxSurplus;
  piece_starts_.resize(most_pieces + kStartsSlack);
  const auto [count, quotes] = SplitOutsideQuotes(line, layout_.delimiter.front(), most_pieces, piece_starts_.data());
  piece_starts_[count] = line.size() + 1;
  const PackedCells pieces{line.data(), piece_starts_.data()};
  if (quotes == 0) {
    text_ = line.data();
    const bool may_have_lists = layout_.delimiter.front() == ',' && count <= most_pieces;
    return may_have_lists && JoinLists(line, pieces, count, layout_.columns, starts_.data());
  }
  MakeRoomToCopy(line.size());
  return count == layout_.columns.size() && Unquote(pieces, quotes);
}

// False unless each quote stands at an end of its cell.
bool QuickRow::Unquote(PackedCells pieces, std::size_t quotes) {
  for (std::size_t i = 0; const Column& column : layout_.columns) {
    std::string_view cell = pieces[i];
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
      cell = {cell.data() + 1, cell.size() - 2};
      quotes -= 2;
    }
    Copy(i++, column.shape == Shape::kFreeText ? cell : Trim(cell));
  }
  return quotes == 0;
}

// False unless each column has its width, and a blank after it.
bool QuickRow::SplitTable(std::string_view line) {
  if (layout_.widths.empty() || Contains(line, "\"")) return false;
  MakeRoomToCopy(line.size());
  for (std::size_t i = 0; const std::size_t width : layout_.widths) {
    if (line.size() < width || (line.size() > width && line[width] != ' ')) return false;
    Copy(i++, TrimWide({line.data(), width}));
    line.remove_prefix(std::min(width + 1, line.size()));
  }
  return line.empty();
}

void QuickRow::MakeRoomToCopy(std::size_t size) {
  if (copy_.size() <= size + kPiecePadding) copy_.resize(size + 1 + kPiecePadding);
  text_ = copy_.data();
}

// It copies more than the cell, which takes less time than copying just so much.
[[gnu::always_inline]] inline void QuickRow::Copy(std::size_t column, std::string_view cell) {
  constexpr std::size_t kAtOnce = 32;
  char* const target = copy_.data() + starts_[column];
  starts_[column + 1] = starts_[column] + cell.size() + 1;
  std::memcpy(target, cell.data(), kAtOnce);
  if (cell.size() > kAtOnce) std::memcpy(target, cell.data(), cell.size());
  target[cell.size()] = ' ';
}

}  // namespace effarchive::sacct
