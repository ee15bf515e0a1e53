#pragma once

#include <string_view>

namespace effarchive {

// An amount as people type it: `250000`, `250,000`, `250 000`, `1.250.000,5`, `1.5M`, `250k`, `2.5E+05`.
// `has_decimal_comma` says which mark the file's locale would put before decimals. `250.000` in a file with decimal
// points, like `250,000` in one with decimal commas, could mean either, and is an Error, as is anything but a number.
double ParseAmount(std::string_view text, bool has_decimal_comma);

}  // namespace effarchive
