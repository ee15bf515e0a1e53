#pragma once

#include <string_view>

#include "parsers/parser.h"
#include "parsers/slurm/sacct/layout.h"

namespace effarchive::sacct {

// Lines that are no rows may be the rest of a name, but not after the last row, where any text may follow.
enum class FollowedBy { kRows, kOtherText };

// Gives the sink a record for each row in `text`, and sets aside the lines that are none.
void ReadRows(std::string_view text, const Layout& layout, FollowedBy next, StampReader stamps, RecordSink& sink);

}  // namespace effarchive::sacct
