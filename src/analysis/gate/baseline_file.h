// A baseline as JSON, with a line for each metric of each stage so that it diffs well. See docs/ci-gate.md.
#pragma once

#include <string>

#include "analysis/gate/baseline.h"
#include "system/small_file.h"

namespace effarchive {

std::string FormatBaseline(const Baseline& baseline);

// Throws an Error for a file that is missing, malformed, or of a newer version.
Baseline ReadBaselineFile(const std::string& file, ReadFor purpose = ReadFor::kUse);

}  // namespace effarchive
