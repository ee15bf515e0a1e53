#pragma once

#include "analysis/verdict/judge.h"
#include "query/group/keys.h"
#include "query/scan/sorted_rows.h"
#include "result/document.h"

namespace effarchive {

// The keys, then finding, jobs, cost_hours (its part of the waste), hours and unit (its size by its own measure),
// worst_job, advice about that job, kind and summary.
std::vector<Heading> FindingHeadings(const GroupKeys& keys, bool compares = false);

struct FindingsRequest {
  const JobSource& source;
  const Filter& filter;
  const Judge& judge;
  GroupKeys keys;
  RuleSet wanted = ~RuleSet();
  std::optional<Window> compares;  // Adds previous_jobs, previous_cost_hours and cost_hours_change to the rows.
  std::size_t top = SIZE_MAX;
  bool tops_groups = false;  // `top` counts the costliest groups, each with all its findings.
};

// One rule in one group of jobs.
struct GroupFinding {
  const Row& keys;
  const FindingRule& rule;
  std::int64_t jobs;
  Real cost_hours;
  double group_cost_hours;  // Of all its wanted rules.
  bool is_mended;           // It is waste, and the group HasMended.
  SortKey order;            // The costliest first, and then losses.
  std::function<Row()> make_row;

  // Also where it is not known how much.
  bool IsCostly() const { return cost_hours != 0; }
};

// Offers each of the `wanted` rules that fires in a group, on several threads. Returns whether any job was selected.
using FindingTaker = std::function<void(const GroupFinding&)>;
bool FindFindings(const FindingsRequest& request, const FindingTaker& take);

struct FindingCounts {
  std::size_t findings = 0, shown = 0;
  bool has_jobs = false;
};
// Writes the `top` of those rows.
FindingCounts RankFindings(const FindingsRequest& request, std::string_view title, TableSink& sink);

// The same for a terminal: the causes of waste apart from the rest, and the advice below them, since a sentence has no
// room in a cell.
FindingCounts MakeFindingsPage(const FindingsRequest& request, std::string_view title, Document& page);

}  // namespace effarchive
