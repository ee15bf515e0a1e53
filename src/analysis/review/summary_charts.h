#pragma once

#include <vector>

#include "analysis/review/figures.h"

namespace effarchive {

// When the hours were used, who has the most to give back, whether that is habit or size, and what kind of job it is.
std::vector<Chart> SummaryCharts(const Review& review, const Figures& figures);

}  // namespace effarchive
