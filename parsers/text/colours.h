#pragma once

#include <string>
#include <string_view>

namespace effarchive {

// `text` without a terminal's escape sequences, in `storage` if it has any. Each line is padded with blanks to its old
// length, so an offset lies in the same line of both texts.
std::string_view WithoutColours(std::string_view text, std::string& storage);

}  // namespace effarchive
