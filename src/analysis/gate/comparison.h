#pragma once

#include <vector>

#include "analysis/gate/baseline.h"
#include "analysis/gate/checks.h"
#include "analysis/gate/limits.h"

namespace effarchive {

// A check for each metric of each stage, and then of the whole run; and one for each new or missing stage.
// A stage with an Obstacle is left to Gate::Judge.
std::vector<Check> CompareWithBaseline(const Footprint& run, const Baseline& baseline, const Floors& floors);

// A figure that leaves out some jobs is neither a plain pass nor an improvement.
void AllowForUnseenJobs(const Measurement& measurement, Check& check);

// "align cpu_s", for each figure whose runs differ so much that twice their mean would pass.
std::vector<std::string> LooselyHeldFigures(const Baseline& baseline);

}  // namespace effarchive
