// The ranking for an allocation review: a report with the FairColumns, in order of rank.
#pragma once

#include <map>
#include <span>

#include "analysis/verdict/site.h"
#include "query/group/grouping.h"

namespace effarchive {

Table FairReport(const JobSource& source, const Site& site, const Filter& filter,
                 std::span<const GroupKey* const> keys);

// From one scan, a report for each value of `scope`, as if a filter had selected that value.
std::map<Cell, Table> FairReportsPer(const GroupKey& scope, const JobSource& source, const Site& site,
                                     const Filter& filter, std::span<const GroupKey* const> keys);
// What such a report is without any jobs.
Table EmptyFairReport(std::span<const GroupKey* const> keys);

}  // namespace effarchive
