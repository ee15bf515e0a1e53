// The groups of a report from the archive's subtotals, without reading a job.
#pragma once

#include <map>
#include <optional>

#include "query/group/keys.h"
#include "query/group/tally.h"
#include "query/scan/scan.h"

namespace effarchive {

// What GroupJobs would give. Nothing if the filter, the keys, the needs or the nodes' series call for the jobs
// themselves.
std::optional<std::map<Row, Tally>> GroupSubtotals(const JobSource& source, const Filter& filter, const GroupKeys& keys,
                                                   Needs needs);

}  // namespace effarchive
