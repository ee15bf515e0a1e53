#pragma once

#include "analysis/capacity/capacity.h"
#include "result/document.h"

namespace effarchive {

// The jobs that started in the period, by these keys: their hours, and how long they waited.
Table WaitTable(const AnalysedArchive& archive, const CapacityRequest& request, const GroupKeys& keys);

struct CapacityPage {
  std::vector<std::string> bottlenecks;  // A sentence on each of the partitions where jobs waited most.
  Blocks blocks;                         // The table by the keys, the waits by size and limit, and the charts.
};

// Without keys, by partition, and by cluster too where there are several.
CapacityPage DescribeCapacity(const AnalysedArchive& archive, const CapacityRequest& request,
                              const GroupKeys& keys = {});

// For people: without the columns that only programs want.
Table ReadableCapacity(Table table);
GroupKeys UsualCapacityKeys(const Site& site);

}  // namespace effarchive
