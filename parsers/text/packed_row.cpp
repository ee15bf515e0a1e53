#include "parsers/text/packed_row.h"

#include <algorithm>

#include "parsers/parser.h"
#include "parsers/text/scan.h"

namespace effarchive {

PackedRow::PackedRow(std::size_t columns) : columns_(columns), starts_(columns + kStartsSlack) {}

bool PackedRow::TakePlainLine(std::string_view& text, char delimiter) {
  std::size_t size = SplitPlainLine(text, delimiter, columns_, starts_.data());
  if (size == std::string_view::npos) return false;
  text_ = text.data();
  text.remove_prefix(std::min(size + 1, text.size()));
  while (size > starts_[columns_ - 1] && text_[size - 1] == '\r') --size;
  starts_[columns_] = size + 1;
  starts_[columns_ + 1] = size + 2;
  return true;
}

void PackedRow::Assign(std::span<const std::string_view> cells) {
  for (std::size_t i = 0; i < columns_; ++i) starts_[i + 1] = starts_[i] + cells[i].size() + 1;
  starts_[columns_ + 1] = starts_[columns_] + 1;
  copy_.assign(starts_[columns_] + kPiecePadding, ' ');
  for (std::size_t i = 0; i < columns_; ++i) std::ranges::copy(cells[i], &copy_[starts_[i]]);
  text_ = copy_.data();
}

}  // namespace effarchive
