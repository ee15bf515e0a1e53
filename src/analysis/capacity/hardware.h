// What each partition and each cluster had, and when that counts.
#pragma once

#include <span>
#include <vector>

#include "archive/node_listings.h"
#include "model/partition.h"
#include "query/scan/data_days.h"
#include "settings/site.h"

namespace effarchive {

// Sets the capacity of each of one cluster's partitions, and that of the cluster. Days without data and downtime are
// left out. A partition that has had no job is in the cluster's all the same, if it is listed.
void SetCapacities(const SiteSettings& settings, std::span<const NodeListing> listings,
                   std::span<const DaySpan> with_data, Zone zone, std::span<PartitionProfile> partitions);

// So much of a resource, times the hours of the window that count. Unknown if there are none, or if its size is.
Real CapacityHoursIn(Window window, std::span<const CapacitySpan> capacity, Number Hardware::*resource);

}  // namespace effarchive
