#pragma once

#include <string_view>

#include "parsers/parser.h"

namespace effarchive {

// Reads the jobs that `qstat -f` listed in `text`, whatever else it holds.
void ReadQstatFull(std::string_view text, const Zone& zone, RecordSink& sink);

}  // namespace effarchive
