#pragma once

#include <string_view>

namespace effarchive {

// Whether the text holds the later part of a usage footer, but not its start. Needs kPiecePadding.
bool StartsWithinFooter(std::string_view text);

}  // namespace effarchive
