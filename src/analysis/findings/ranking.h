#pragma once

#include "analysis/findings/examiner.h"
#include "query/group/grouping.h"

namespace effarchive {

// A row for each group and each of the `wanted` rules that fires in it, the costliest first: the keys, then finding,
// jobs, cost_hours (in core-hours), hours and unit (the same in the rule's own), worst_job, and advice about that job.
Table RankFindings(const JobSource& source, const Filter& filter, const Examiner& examiner, const GroupKeys& keys,
                   RuleSet wanted = ~RuleSet());

// The same for a terminal, where a sentence has no room in a cell: the advice follows the table.
Document FindingsPage(Table ranking);

}  // namespace effarchive
