// The searches that touch every byte of an input, in whichever vector instructions the processor has.
// They may read kPiecePadding bytes past the end of their text.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace effarchive {

struct LineScan {
  std::size_t size;        // Without the line feed.
  std::size_t delimiters;  // All of them, also where `offsets` ran out of room.
  bool has_quote;
};

// Scans the first line of `text`, and writes where its delimiters stand. Only the first
// `offsets.size() - kOffsetSlack` are sure to be written.
inline constexpr std::size_t kOffsetSlack = 72;
LineScan ScanLine(std::string_view text, char delimiter, std::span<std::uint32_t> offsets);

std::size_t CountLineFeeds(std::string_view text);

// The offset of the first `word` in any letter case, or npos. The word is 2 to 16 lower-case letters.
std::size_t FindIgnoringCase(std::string_view text, std::string_view word);

// Several times faster than memmem on short texts, for which that builds its table anew. `part` is not all blanks.
bool HoldsLiteral(std::string_view text, std::string_view part);

// The offsets, starting at `from`, of the brackets and braces that stand outside JSON's strings. A string that is not
// closed ends with its line.
void FindJsonBrackets(std::string_view text, std::size_t from, std::vector<std::uint32_t>& offsets);

}  // namespace effarchive
