#pragma once

#include <string_view>

#include "model/record.h"

namespace effarchive::summary {

// Adds to a job what the report of jobstats says below its labelled lines, and returns the size of that.
std::size_t AddJobstatsDetails(std::string_view text, TextPool& texts, Record& job);

}  // namespace effarchive::summary
