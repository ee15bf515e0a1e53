// All the figures of a review, from the same groups and columns as `report --fair`, `hist` and `jobs`.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/accounts/budget_use.h"
#include "analysis/capacity/capacity_page.h"
#include "analysis/ranking/tables.h"
#include "analysis/review/context.h"
#include "analysis/review/job_sample.h"
#include "result/chart.h"

namespace effarchive {

// Of one pack.
struct Figures {
  std::string account;  // Empty for the site's pack.

  RankedGroups accounts, departments, users, members, clusters, partitions, gpu_users, months;
  RankedGroups tenants;  // Each account's use of each partition; in an account's pack, each user's.
  CapacityPage capacity;
  RankedGroups arrays;  // Only those with the most waste, in that order. The total is of all.
  std::int64_t array_count = 0;
  std::vector<BudgetStatus> budgets;
  // The costliest causes of waste, and the largest losses and hints, but none that is no reason to talk to anyone.
  Table causes, losses;
  Table advice;                                  // For the workloads in those.
  std::map<Cell, std::string_view> main_causes;  // By user.
  std::vector<Chart> histograms;
  JobSample jobs;

  const Group& overall() const { return *users.total; }
  // For a list of columns: it is left out where there is only one.
  std::string_view ClusterColumn() const { return clusters.groups.size() > 1 ? "cluster," : ""; }
  bool HasJobs() const { return overall().HasJobs(); }
};

// Gives `take` those of the site, or of each account, on several threads.
void GatherFigures(const Review& review, const std::function<void(const Figures&)>& take);

}  // namespace effarchive
