#pragma once

#include <string>
#include <string_view>

namespace effarchive {

// What web pages and mail programs put in place of blanks.
inline constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

// `text` as it looked on a screen: without a terminal's escape sequences, with ordinary blanks, and with a line feed
// for each carriage return that stands alone. If that changes it, it is in `storage`, with kPiecePadding. Each line is
// padded with blanks to its old length, so an offset lies in the same line of both texts.
std::string_view ToPlainText(std::string_view text, std::string& storage);

}  // namespace effarchive
