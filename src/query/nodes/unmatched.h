#pragma once

#include <string>
#include <vector>

#include "query/scan/scan.h"

namespace effarchive {

// Those of NodesWithSeries on which no job of the archive ran, in order.
std::vector<std::string> NodesWithoutJobs(const Archive& archive);

}  // namespace effarchive
