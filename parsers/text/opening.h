#pragma once

#include <optional>
#include <string_view>

#include "parsers/text/lines.h"

namespace effarchive {

// The text from the first line for which `opens` holds, if no more than a few lines (a prompt, a date, a title, a
// warning) stand above it.
std::optional<std::string_view> FromOpeningLine(std::string_view text, auto opens) {
  constexpr int kMostLinesAbove = 8;
  for (int above = 0; !text.empty() && above <= kMostLinesAbove;) {
    const std::string_view from_line = text;
    const std::string_view line = TakeLine(text);
    if (opens(line)) return from_line;
    if (!Trim(line).empty()) ++above;
  }
  return std::nullopt;
}

}  // namespace effarchive
