// How full the machine was, and why jobs waited. docs/capacity.md gives the method.
#pragma once

#include <string>
#include <vector>

#include "analysis/analysed_archive.h"
#include "query/group/keys.h"

namespace effarchive {

// Every job counts. The names choose clusters and partitions, where there are any.
struct CapacityRequest {
  Window period;
  std::vector<std::string> clusters, partitions;
};

// A table for each list of keys, which may be cluster, partition, all, and those of time.
std::vector<Table> MeasureCapacity(const AnalysedArchive& archive, const CapacityRequest& request,
                                   std::span<const GroupKeys> groupings);

}  // namespace effarchive
