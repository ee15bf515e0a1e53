#pragma once

#include "query/nodes/join.h"
#include "result/document.h"

namespace effarchive {

enum class Plots { kNone, kMain, kEveryMetric };

// Adds to a job's page what jobstats and the nodes' series show of each node and GPU, where they show anything.
void AddNodeSections(const Job& job, const NodeJoin& join, Plots plots, Zone zone, Document& page);

}  // namespace effarchive
