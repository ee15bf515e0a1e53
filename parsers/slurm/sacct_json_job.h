#pragma once

#include <string_view>

#include "parsers/parser.h"

namespace effarchive {

// Gives the sink the records of one item of `jobs` and of its steps, or rejects it. Needs kPiecePadding.
void ReadSacctJsonJob(std::string_view json, RecordSink& sink);

}  // namespace effarchive
