#pragma once

#include "analysis/gate/baseline.h"
#include "result/document.h"

namespace effarchive {

// Each stage's use over the baseline's runs and then this one, with the change since its first runs. It has no blocks
// if fewer than two runs are in order.
Section TrendOfStages(const Baseline& baseline, const Footprint& run);

}  // namespace effarchive
