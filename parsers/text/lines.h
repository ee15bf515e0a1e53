#pragma once

#include <string_view>

#include "base/strings.h"

namespace effarchive {

// Removes the first line from `text`, and returns it without its LF or CRLF.
constexpr std::string_view TakeLine(std::string_view& text) {
  std::string_view line = TakeUntil(text, '\n');
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

constexpr std::string_view FirstLine(std::string_view text) { return TakeLine(text); }

// The offset of the start of the line that holds `offset`.
constexpr std::size_t LineStart(std::string_view text, std::size_t offset) {
  return text.substr(0, offset).rfind('\n') + 1;
}

// The same of the line above that one, if there is one.
constexpr std::size_t LineAboveStart(std::string_view text, std::size_t offset) {
  return LineStart(text, std::max<std::size_t>(LineStart(text, offset), 1) - 1);
}

// The offset of the line after the one that holds `offset`; the text's size if there is none.
constexpr std::size_t NextLineStart(std::string_view text, std::size_t offset) {
  const std::size_t end = text.find('\n', offset);
  return end == std::string_view::npos ? text.size() : end + 1;
}

// The first line that is not empty.
constexpr std::string_view FirstFilledLine(std::string_view text) {
  return FirstLine(text.substr(LineStart(text, std::min(text.find_first_not_of(" \t\r\n"), text.size()))));
}

constexpr std::string_view AfterFirstLine(std::string_view text) { return text.substr(NextLineStart(text, 0)); }

// The size of the first line, and of those after it for which `goes_on` holds.
std::size_t MeasureLines(std::string_view text, auto goes_on) {
  std::string_view rest = AfterFirstLine(text);
  for (std::string_view after = rest; !after.empty() && goes_on(TakeLine(after));) rest = after;
  return text.size() - rest.size();
}

// The size of the text without a last line that has no line break yet.
constexpr std::size_t WholeLinesSize(std::string_view text) { return LineStart(text, text.size()); }

// The offset of the last whole line, other than the first, for which `starts_record` holds; 0 if there is none.
std::size_t LastRecordStart(std::string_view text, auto starts_record) {
  for (std::size_t end = WholeLinesSize(text); end > 0;) {
    const std::size_t start = LineStart(text, end - 1);
    std::string_view rest = text.substr(start, end - start);
    if (start > 0 && starts_record(TakeLine(rest))) return start;
    end = start;
  }
  return 0;
}

}  // namespace effarchive
