#pragma once

#include "analysis/verdict/site.h"

namespace effarchive {

// Fills Job::profile, is_stuck and reclaimable_core_s. `site` is called only by a scan that wants it.
Enricher ReclaimableEnricher(std::function<const Site&()> site);

}  // namespace effarchive
