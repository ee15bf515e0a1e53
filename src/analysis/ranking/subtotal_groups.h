// The groups of a report from the archive's subtotals, without reading a job.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "analysis/ranking/report.h"

namespace effarchive {

// What GroupJobs would give. Nothing if the filter, the keys or the nodes' series call for the jobs themselves.
std::optional<std::map<Row, GroupTotals>> GroupSubtotals(const JobSource& source, const Filter& filter,
                                                         std::span<const GroupKey* const> keys);

}  // namespace effarchive
