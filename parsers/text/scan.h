// The searches that touch every byte of an input, in whichever vector instructions the processor has.
// They may read kPiecePadding bytes past the end of their text.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace effarchive {

// If the first line of `text` has no quote and just this many cells, it writes where each but the first starts, and
// returns the line's size without its line feed. Else it returns npos. `starts` has room for kStartsSlack more.
inline constexpr std::size_t kStartsSlack = 82;
std::size_t SplitPlainLine(std::string_view text, char delimiter, std::size_t cells, std::uint32_t* starts);

// Likewise for a line in which the delimiters between quotes do not count. It gives up past `most_cells`.
struct CellCount {
  std::size_t cells = 1, quotes = 0;
};
CellCount SplitOutsideQuotes(std::string_view line, char delimiter, std::size_t most_cells, std::uint32_t* starts);

// A bit for each of the 64 places from `from` on that has the separator, or is the end of the list.
std::uint64_t FindItemEnds(std::string_view list, std::size_t from, char separator);

[[gnu::always_inline]] inline void ForEachItem(std::string_view list, char separator, auto visit) {
  std::size_t start = 0;
  for (std::size_t block = 0; block <= list.size(); block += 64) {
    for (std::uint64_t ends = FindItemEnds(list, block, separator); ends != 0; ends &= ends - 1) {
      const std::size_t end = block + std::countr_zero(ends);
      visit(std::string_view(list.data() + start, end - start));
      start = end + 1;
    }
  }
}

inline std::size_t CountItems(std::string_view list, char separator) {
  std::size_t count = 0;
  for (std::size_t block = 0; block <= list.size(); block += 64)
    count += std::popcount(FindItemEnds(list, block, separator));
  return count;
}

// The start of the first line after the first that does not plainly start with an id and then `delimiter`, as `71|`,
// `71_4|` and `71.batch|` do; the text's size if there is none.
std::size_t FindLineWithoutId(std::string_view text, char delimiter);
// Likewise, of the first line that is not indented, or follows one that may end in a closing bracket.
std::size_t FindLineOutsideJson(std::string_view text);

std::size_t CountLineFeeds(std::string_view text);

// The offset of the first `word` in any letter case, or npos. The word is 2 to 16 lower-case letters.
std::size_t FindIgnoringCase(std::string_view text, std::string_view word);

// Several times faster than memmem on short texts, for which that builds its table anew. `part` is not all blanks.
bool HoldsLiteral(std::string_view text, std::string_view part);

// The offsets of the brackets and braces that stand outside JSON's strings. A string that is not
// closed ends with its line.
void FindJsonBrackets(std::string_view text, std::vector<std::uint32_t>& offsets);

}  // namespace effarchive
