// The cells of a row as offsets into one text, which is the cheapest way to find them and to read them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace effarchive {

// Each cell has kPiecePadding, and after the last comes an empty one.
struct PackedCells {
  [[gnu::always_inline]] std::string_view operator[](std::size_t i) const {
    return {text + starts[i], starts[i + 1] - starts[i] - 1};
  }

  const char* text = nullptr;
  const std::uint32_t* starts = nullptr;
};

// Holds one row at a time.
class PackedRow {
 public:
  explicit PackedRow(std::size_t columns);

  // Takes the first line of `text` where it lies, if it has just the right delimiters and no quote.
  // Needs kPiecePadding.
  bool TakePlainLine(std::string_view& text, char delimiter);
  // Copies a cell for each column.
  void Assign(std::span<const std::string_view> cells);

  PackedCells cells() const { return {text_, starts_.data()}; }

 private:
  std::size_t columns_;
  const char* text_ = nullptr;
  std::vector<std::uint32_t> starts_;
  std::string copy_;
};

}  // namespace effarchive
