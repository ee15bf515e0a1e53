// Lines of tables into cells, where speed matters less than generality.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace effarchive {

using Cells = std::vector<std::string_view>;

// No table is so wide. The rest of a line that has more is its last cell, so that junk claims little memory.
inline constexpr std::size_t kMaxCells = 1'000'000;

// Every cell, empty ones too.
void SplitCells(std::string_view line, std::string_view delimiter, Cells& cells);

// The runs of text between blanks.
void SplitWords(std::string_view line, Cells& words);

// As a spreadsheet writes them: a cell in double quotes may hold anything, with `""` for a quote. The cells point
// into `storage`. False if a quote is left open, text follows a closing one, or the cells are too many.
bool SplitQuotedCells(std::string_view line, std::string_view delimiter, std::string& storage, Cells& cells);

// Nothing but the blanks, delimiters and quotes that a spreadsheet writes for a row without values.
constexpr bool IsEmptyRow(std::string_view line) {
  return line.find_first_not_of(",;|\t \"") == std::string_view::npos;
}

// The text from the start of `first` to the end of `last`, which are parts of one text.
constexpr std::string_view Spanning(std::string_view first, std::string_view last) {
  return {first.data(), last.data() + last.size()};
}

}  // namespace effarchive
