#pragma once

#include <string>
#include <vector>

#include "analysis/gate/baseline.h"
#include "analysis/gate/limits.h"

namespace effarchive {

// Adds a run that the baseline passes. One that it would fail is an Error, unless each stage at fault is `accepted`, or
// `all` is. What has changed in those stages then counts from this run on, and so does the total of it.
void AdmitRun(const PipelineRun& run, BaselineRun about, const Floors& floors, const std::vector<std::string>& accepted,
              Baseline& baseline);

}  // namespace effarchive
