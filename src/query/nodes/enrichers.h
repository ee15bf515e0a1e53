#pragma once

#include "query/nodes/join.h"
#include "query/scan/scan.h"

namespace effarchive {

// Gives jobs avg_node_load, idle_nodes and node_coverage and, where no other source did, gpu_eff and gpu_mem_eff.
// `join` must outlive the scans.
void AddNodeEnrichers(const NodeJoin& join, JobSource& source);

}  // namespace effarchive
