// All the figures of a review, from the same groups and columns as `report --fair`, `hist` and `jobs`.
#pragma once

#include <map>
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
  RankedGroups arrays;  // Only those with the most waste, in that order. The total is of all.
  std::int64_t array_count = 0;
  std::vector<BudgetStatus> budgets;
  // The costliest causes of waste, and the largest losses and hints, but none that is no reason to talk to anyone.
  Table causes, losses;
  std::map<Cell, std::string_view> main_causes;  // By user.
  std::vector<Chart> histograms;
  JobSample jobs;

  const Group& overall() const { return *users.total; }
  bool HasJobs() const { return overall().HasJobs(); }
};

// Gives `take` those of the site, or of each account, on several threads.
void GatherFigures(const Review& review, const std::function<void(const Figures&)>& take);

}  // namespace effarchive
