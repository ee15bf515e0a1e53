#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "parsers/slurm/sacct/fields.h"
#include "parsers/text/packed_row.h"

namespace effarchive::sacct {

// A short cut to what the Aligner makes of a line that was cut into `count` pieces at its commas. It writes where each
// cell but the first starts, and where one more would. False wherever it is not sure. Needs kPiecePadding.
bool JoinLists(std::string_view line, PackedCells pieces, std::size_t count, std::span<const Column> columns,
               std::uint32_t* starts);

}  // namespace effarchive::sacct
