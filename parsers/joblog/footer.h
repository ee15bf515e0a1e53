#pragma once

#include <string_view>

namespace effarchive {

// Whether the text holds the later part of a usage footer, but not its start. Needs kPiecePadding.
bool StartsWithinFooter(std::string_view text);

// Where the last footer's figures start, if it has not ended; else 0. Needs kPiecePadding.
std::size_t UnfinishedFooterStart(std::string_view text);

// Whether the sacct table below this line is a footer's.
bool TitlesFooterTable(std::string_view line);

}  // namespace effarchive
