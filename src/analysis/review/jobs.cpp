#include <fmt/format.h>

#include <set>

#include "analysis/ranking/tables.h"
#include "analysis/review/sections.h"
#include "query/scan/sorting.h"

namespace effarchive {

Blocks HistogramsSection(const Review& review, const Figures& figures) {
  if (!figures.HasJobs()) return {Note(fmt::format("There are no jobs in {}.", review.period_name))};
  return {figures.histograms.begin(), figures.histograms.end()};
}

Blocks WorstJobsSection(const Review& review, const Figures& figures) {
  // Every user has jobs to drill down to, and a large site's page stays light.
  constexpr std::size_t kManyUsers = 100;
  const std::size_t each = figures.jobs.CountUsersWithWaste() > kManyUsers ? 3 : JobSample::kWorstJobsKept;
  Table table = figures.jobs.WorstJobs(each);
  std::set<Cell> ranked;
  for (const Group& user : figures.users.groups) {
    if (user.rank || user.standing == Group::Standing::kLittleUse) ranked.insert(user.id.cells.front());
  }
  const std::size_t user = FindHeading(table.headings, "user");
  std::erase_if(table.rows, [&](const Row& row) { return !ranked.contains(row[user]); });
  if (table.rows.empty()) return {Note(fmt::format("No job of {} stands out for its waste.", review.period_name))};
  HeadingIn(table, "wasted_hours").has_bar = true;
  return {
      Note(fmt::format("The {} jobs with the most waste, of each user who has waste to cure. The figures are of "
                       "whole jobs, also where a part ran outside the period.",
                       each)),
      Columns(std::move(table),
              fmt::format(
                  "job_id,account,user,name,{}partition,state,elapsed_s,nodes,cpus,gpus?,mem_alloc_bytes,held_hours,"
                  "cpu_eff,mem_eff,gpu_eff?,wasted_hours",
                  figures.ClusterColumn()))};
}

Blocks StuckJobsSection(const Review& /*review*/, const Figures& figures) {
  Table table = figures.jobs.StuckJobs();
  if (table.rows.empty()) return {};
  SortTable(table, SortOrder("core_hours"));
  return {
      Note("These are RUNNING in the archive more than a day after their time limit. Either the dump that holds their "
           "end is missing, or the scheduler's database lost it (sacctmgr show runawayjobs)."),
      Columns(table, "job_id,account,user,name,partition,start,elapsed_s,time_limit_s,nodes,cpus,gpus?,core_hours")};
}

}  // namespace effarchive
