// All the figures of a review, from the same groups and columns as `report --fair`, `hist` and `jobs`.
#pragma once

#include <string>
#include <vector>

#include "analysis/review/budget_use.h"
#include "analysis/review/job_sample.h"
#include "result/chart.h"

namespace effarchive {

struct RankedGroups {
  GroupKeys keys;
  std::vector<Group> groups;  // In order of rank.
  std::shared_ptr<const Group> total;
};

// Of one pack.
struct Figures {
  std::string account;  // Empty for the site's pack.

  RankedGroups accounts, departments, users, members, partitions, gpu_users, months;
  RankedGroups arrays;  // Only those with the most to reclaim, in that order. The total is of all.
  std::int64_t array_count = 0;
  std::vector<BudgetStatus> budgets;
  Table findings;  // The costliest.
  std::size_t findings_left_out = 0;
  std::vector<Chart> histograms;
  JobSample jobs;

  const Group& overall() const { return *users.total; }
  bool HasJobs() const { return overall().HasJobs(); }
};

// Gives `take` those of the site, or of each account, on several threads.
void GatherFigures(const Review& review, const std::function<void(const Figures&)>& take);

}  // namespace effarchive
