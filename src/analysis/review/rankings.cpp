#include <fmt/format.h>

#include <algorithm>

#include "analysis/ranking/tables.h"
#include "analysis/review/sections.h"
#include "base/quantity.h"

namespace effarchive {
namespace {

constexpr std::string_view kRankedColumns =
    "rank,remark?,jobs,held_hours,wasted_hours,wasted_share,wasted_hours_change?,wasted_cost?,core_hours,"
    "core_hours_change?,gpu_hours?,cpu_eff,cpu_eff_change?,mem_eff,idle_core_hours,reclaimable_core_hours,"
    "service_units?,cost?,coverage";

// A sentence in place of a table without rows.
Blocks ListSection(const Review& review, std::string explanation, Table table, std::string_view what = "jobs") {
  if (table.rows.empty()) return {Note(fmt::format("There are no {} in {}.", what, review.period_name))};
  for (Heading& heading : table.headings) {
    heading.has_bar |= heading.name == "wasted_hours" || heading.name == "wasted_gpu_hours";
    if (heading.name == "user") heading.details = "findings";
    heading.title = WithCurrency(heading, review.site.settings().currency);
  }
  return {Note(std::move(explanation)), std::move(table)};
}

std::string RankingExplanation(const Review& review, const Figures& figures) {
  const bool is_estimated = figures.overall().RestsOnEstimate();
  return fmt::format(
      "Ranked by waste{}: what jobs kept from others in cores, memory or GPUs, and did not need. A row without a rank "
      "says why in its note. Changes are against {}.",
      is_estimated ? " (an estimate)" : "", review.previous_name);
}

}  // namespace

Blocks AccountsSection(const Review& review, const Figures& figures) {
  if (review.is_per_account) return {};
  Table table = TableOf(figures.accounts, fmt::format("account,department?,{}", kRankedColumns));
  HeadingIn(table, "account").details = "members";
  return ListSection(review, RankingExplanation(review, figures), std::move(table));
}

Blocks DepartmentsSection(const Review& review, const Figures& figures) {
  if (figures.departments.groups.empty()) return {};
  Table table = TableOf(figures.departments, fmt::format("department,{}", kRankedColumns));
  HeadingIn(table, "department").details = "accounts";
  for (Row& row : table.rows) {
    if (!IsKnown(row.front())) row.front() = "(none)";
  }
  return ListSection(review, RankingExplanation(review, figures), std::move(table));
}

Blocks UsersSection(const Review& review, const Figures& figures) {
  return ListSection(review, RankingExplanation(review, figures),
                     TableOf(figures.users, fmt::format("user,{}", kRankedColumns)));
}

Blocks MembersSection(const Review& review, const Figures& figures) {
  if (figures.members.groups.empty()) return {};
  return ListSection(
      review, "Each user's part in each account. One who works in several has a row in each.",
      TableOf(figures.members,
              "account,user,remark?,jobs,held_hours,wasted_hours,wasted_share,core_hours,gpu_hours?,"
              "cpu_eff,mem_eff,time_eff,idle_core_hours,reclaimable_core_hours,lost_core_hours,cost?,coverage"));
}

Blocks ClustersSection(const Review& review, const Figures& figures) {
  if (figures.clusters.groups.size() < 2) return {};
  return ListSection(
      review, "The clusters side by side. Held and wasted hours go by each cluster's weight.",
      TableOf(SortedBy(&Group::CoreHours, figures.clusters),
              "cluster,jobs,users,core_hours,core_hours_change?,allocated?,gpu_hours?,service_units?,cpu_eff,mem_eff,"
              "held_hours,wasted_hours,wasted_share,wait_median_s,wait_p95_s,cost?"));
}

Blocks TenantsSection(const Review& review, const Figures& figures) {
  if (figures.partitions.groups.size() < 2) return {};
  return ListSection(review, "Who used each partition.",
                     TableOf(SortedBy(&Group::CoreHours, figures.tenants),
                             fmt::format("{},{}partition,jobs,core_hours,gpu_hours?,service_units?,cpu_eff,mem_eff,"
                                         "wasted_hours,wait_median_s,cost?",
                                         review.is_per_account ? "user" : "account", figures.ClusterColumn())));
}

Blocks AdviceSection(const Review& /*review*/, const Figures& figures) {
  if (figures.advice.rows.empty()) return {};
  return {Note("For the scripts of the workloads under Findings. `effarchive advise` also says how sure each piece of "
               "advice is."),
          figures.advice};
}

Blocks PartitionsSection(const Review& review, const Figures& figures) {
  const RankedGroups ranked = SortedBy(&Group::CoreHours, figures.partitions);
  const std::vector<Group>& groups = ranked.groups;
  const bool has_several_clusters = figures.clusters.groups.size() > 1;
  Table table =
      TableOf(ranked, fmt::format("{}partition,jobs,core_hours,core_hours_change?,capacity_core_hours?,allocated?,"
                                  "gpu_hours?,gpus_allocated?,cpu_eff,mem_eff,idle_core_hours,idle_mem_gib_hours,"
                                  "wasted_hours,wait_median_s,wait_p95_s,cost?,coverage",
                                  figures.ClusterColumn()));
  const auto has_capacity = [](const Group& one) { return one.capacity_core_hours.has_value(); };
  const char* capacity =
      std::ranges::any_of(groups, has_capacity)
          ? "Capacity is a partition's CPUs times the hours of the period, less days without data and declared "
            "downtime."
          : "Their capacity is unknown: ingest a listing of the nodes, or give their CPUs in the settings.";
  Blocks blocks = ListSection(review, capacity, std::move(table));
  if (groups.empty()) return blocks;

  Chart use = UseChart(Chart::Kind::kBars, "Core-hours by partition", {"partition", "Partition"});
  Chart waits{.kind = Chart::Kind::kBars,
              .data = {"The wait that 95% of jobs did not exceed",
                       {{"partition", "Partition"}, {"wait", "p95 wait", Unit::kSeconds}}},
              .value_title = "Wait",
              .is_illustration = true};
  constexpr std::size_t kMostBars = 15;
  for (const Group& group : std::span(groups).first(std::min(kMostBars, groups.size()))) {
    const PartitionProfile& partition = *group.partitions.front();
    const Cell label = ToCell(has_several_clusters ? partition.cluster + "/" + partition.name : partition.name);
    AddUse(use, label, CoreUse::Of(group.totals));
    waits.data.rows.push_back({label, ToCell(group.LongWait())});
  }
  blocks.insert(blocks.end(), {use, waits});
  return blocks;
}

Blocks FindingsSection(const Review& /*review*/, const Figures& figures) {
  Blocks blocks;
  if (!figures.causes.rows.empty()) {
    Table table = Columns(figures.causes, "user,workload,summary,jobs,cost_hours,worst_job,advice,finding");
    table.title = "Causes of waste";
    table.name = "causes";
    HeadingIn(table, "cost_hours").has_bar = true;
    blocks.emplace_back(std::move(table));
  }
  if (!figures.losses.rows.empty()) {
    Table table = Columns(figures.losses, "user,workload,summary,jobs,hours,unit,worst_job,advice,finding");
    table.title = "Losses and hints, which are not waste";
    table.name = "losses";
    blocks.emplace_back(std::move(table));
  }
  if (blocks.empty()) return {};
  blocks.emplace(blocks.begin(),
                 Note("The main habits of each workload, and what to change. The advice is about the worst job. "
                      "`effarchive findings` lists all."));
  return blocks;
}

Blocks LossesSection(const Review& review, const Figures& figures) {
  if (!figures.HasJobs()) return {};
  Table table = TableOf(SortedBy(&Group::LostCoreHours, review.is_per_account ? figures.users : figures.accounts),
                        fmt::format("{},core_hours,lost_core_hours,failed_core_hours,timeout_core_hours,oom_core_hours,"
                                    "interrupted_core_hours,stuck_core_hours?,wait_median_s,wait_p95_s",
                                    review.is_per_account ? "user" : "account"));
  HeadingIn(table, "lost_core_hours").has_bar = true;
  return ListSection(
      review,
      "Lost hours went to jobs that failed, timed out or ran out of memory; a job that saves its state "
      "may time out on purpose. Interrupted jobs were preempted or lost a node, and do not count as lost.",
      std::move(table));
}

Blocks ArraysSection(const Review& review, const Figures& figures) {
  Table table = TableOf(figures.arrays,
                        "array,account,user,workload,tasks,failed_tasks,core_hours,cpu_eff,mem_eff,time_eff,"
                        "wasted_hours,elapsed_median_s,elapsed_max_s,mem_peak_median_bytes,mem_peak_max_bytes");
  std::string explanation = "Job arrays, and how their tasks differ.";
  if (figures.array_count > std::ssize(table.rows)) {
    explanation += fmt::format(" These are the {} with the most waste, of {}; the total is of all.", table.rows.size(),
                               FormatCount(figures.array_count));
  }
  return ListSection(review, explanation, std::move(table), "job arrays");
}

Blocks GpusSection(const Review& review, const Figures& figures) {
  Table table = TableOf(SortedBy(&Group::WastedGpuHours, SortedBy(&Group::GpuHours, figures.gpu_users)),
                        "account,user,jobs,gpu_hours,gpu_eff,wasted_gpu_hours,gpu_coverage,cpu_eff,mem_eff,wait_median_"
                        "s,cost?,wasted_cost?");
  return ListSection(
      review,
      "Jobs with GPUs, by the GPU-hours that they left idle. Efficiency is of the share that GPU coverage "
      "gives. Where only a peak was measured, at least the hours above it were wasted.",
      std::move(table), "jobs that are known to have had GPUs");
}

}  // namespace effarchive
