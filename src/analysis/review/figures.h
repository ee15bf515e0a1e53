// All the figures of a review, from the same queries that `report --fair`, `hist` and `jobs` run.
#pragma once

#include <string>
#include <vector>

#include "analysis/review/context.h"
#include "analysis/review/job_sample.h"
#include "result/chart.h"

namespace effarchive {

// Of one pack. The tables of groups are whole fair reports, of which a section shows some columns.
struct Figures {
  std::string account;  // Empty for the site's pack.

  Table overall, accounts, departments, users, members, partitions;  // These have changes.
  Table arrays, gpu_users, months;
  Table budgets, findings;
  std::vector<Chart> histograms;
  JobSample jobs;

  bool HasJobs() const { return !overall.rows.empty(); }
  // Unknown if there are no jobs.
  Cell Overall(std::string_view column) const;
};

// One for the site, or one for each account.
std::vector<Figures> GatherFigures(const Review& review);

}  // namespace effarchive
