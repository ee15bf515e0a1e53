#pragma once

#include "analysis/verdict/site.h"

namespace effarchive {

// The core-seconds that a job could have done without: the share of its allocation that none of its CPU use, its peak
// memory and its GPU use needed. Unknown where a figure that could justify the allocation was not measured.
// Zero in an exempt partition.
Number ReclaimableCoreSeconds(const Job& job, const PartitionProfile& partition);

// Fills Job::profile, is_stuck and reclaimable_core_s. `site` is called only by a scan that wants it.
Enricher ReclaimableEnricher(std::function<const Site&()> site);

}  // namespace effarchive
