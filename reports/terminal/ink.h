// Colours and bars for a terminal.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "reports/cells.h"
#include "reports/writer.h"

namespace effarchive {

enum class Ink : std::uint8_t { kPlain, kBold, kFaint, kRed, kYellow, kGreen, kAccent };

Ink InkOf(const Heading& heading, const Cell& cell);
// The text as it is where the style has no colour.
std::string Paint(const TerminalStyle& style, Ink ink, std::string_view text);

std::string Repeat(std::string_view piece, int times);
// A bar over `share` of `width` cells, to an eighth of a cell. Anything above zero shows.
std::string BlockBar(double share, int width);

}  // namespace effarchive
