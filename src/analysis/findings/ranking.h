#pragma once

#include "analysis/findings/examiner.h"
#include "query/group/keys.h"
#include "query/scan/sorted_rows.h"

namespace effarchive {

// The keys, then finding, jobs, cost_hours (in core-hours), hours and unit (the same in the rule's own), worst_job, and
// advice about that job.
std::vector<Heading> FindingHeadings(const GroupKeys& keys);

// Offers a row for each group and each of the `wanted` rules that fires in it, on several threads. By their keys, the
// costliest come first. Returns whether any job was selected.
using FindingTaker = std::function<void(const Row& keys, const SortKey& order, const std::function<Row()>& make_row)>;
bool FindFindings(const JobSource& source, const Filter& filter, const Examiner& examiner, const GroupKeys& keys,
                  RuleSet wanted, const FindingTaker& take);

struct FindingCounts {
  std::size_t findings = 0;
  bool has_jobs = false;
};
// Writes the `top` of those rows.
FindingCounts RankFindings(const JobSource& source, const Filter& filter, const Examiner& examiner,
                           const GroupKeys& keys, RuleSet wanted, std::size_t top, std::string_view title,
                           TableSink& sink);

// The same for a terminal, where a sentence has no room in a cell: the advice follows the table.
Document FindingsPage(Table ranking);

}  // namespace effarchive
