// The enrichers behind service units, energy, new users and a job's part in a window.
#pragma once

#include "query/scan/scan.h"
#include "settings/site.h"

namespace effarchive {

// Their arguments must outlive them.
Enricher MeterEnricher(const SiteSettings& settings);
Enricher FirstJobEnricher(const JobSource& all_jobs);
Enricher WindowEnricher(const Window& window);

}  // namespace effarchive
