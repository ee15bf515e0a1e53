#pragma once

#include <string>
#include <string_view>

namespace effarchive {

// Printable text that is safe in an element or a quoted attribute of HTML or SVG.
std::string EscapeMarkup(std::string_view text);

}  // namespace effarchive
