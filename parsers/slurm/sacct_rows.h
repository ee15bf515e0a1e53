#pragma once

#include <string_view>

#include "parsers/parser.h"
#include "parsers/slurm/sacct_layout.h"

namespace effarchive::sacct {

// What follows some rows. Lines that are no rows are taken for a title or a shell prompt above a header.
enum class FollowedBy { kRows, kHeader };

// Gives the sink a record for each row in `text`, and sets aside the lines that are none.
void ReadRows(std::string_view text, const Layout& layout, FollowedBy next, StampReader stamps, RecordSink& sink);

}  // namespace effarchive::sacct
