// Text as it looked on a screen. Each line keeps its length, so an offset lies in the same line of both texts: what it
// loses is made up with carriage returns at its end, which TakeLine and Trim drop.
#pragma once

#include <string>
#include <string_view>

#include "base/strings.h"

namespace effarchive {

// What web pages and mail programs put in place of blanks.
inline constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

// Whether it holds a terminal's escape sequences or no-break spaces.
inline bool IsDecorated(std::string_view text) { return Contains(text, "\x1b") || Contains(text, kNoBreakSpace); }

// Without the former, and with blanks for the latter. If that changes it, it is in `storage`, with kPiecePadding.
std::string_view Undecorated(std::string_view text, std::string& storage);

// The same, and with a line feed for each carriage return that stands alone, as those of a progress bar do.
std::string_view ToPlainText(std::string_view text, std::string& storage);

}  // namespace effarchive
