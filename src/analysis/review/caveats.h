#pragma once

#include <string>
#include <vector>

#include "analysis/review/figures.h"

namespace effarchive {

// A sentence for each thing that is missing from a review, or that its figures should not be trusted for.
std::vector<std::string> Caveats(const Review& review, const Figures& figures);

}  // namespace effarchive
