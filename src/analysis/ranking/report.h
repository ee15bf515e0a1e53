// Which columns a report has, and in which order its rows come.
#pragma once

#include "analysis/ranking/ranking.h"

namespace effarchive {

// Some columns that come together. Scripts count on their order.
struct ColumnPreset {
  std::string_view title, names;
};
inline constexpr ColumnPreset kUsualColumns{
    "Columns",
    "jobs,users,core_hours,gpu_hours,cpu_eff,mem_eff,time_eff,gpu_eff,idle_core_hours,idle_mem_gib_hours,coverage"};
inline constexpr ColumnPreset kFairColumns{
    "Columns of --fair",
    "rank,reclaimable_core_hours,reclaimable_share,judged,basis,note,lost_core_hours,failed_core_hours,"
    "timeout_core_hours,oom_core_hours,interrupted_core_hours,doubtful_core_hours,stuck_core_hours,exempt_core_hours,"
    "idle_gpu_hours,mem_coverage,gpu_coverage,wait_median_s,wait_p95_s,billing_hours,cost,capacity_core_hours,"
    "allocated,gpus_allocated"};
inline constexpr ColumnPreset kWasteColumns{
    "More columns of --fair",
    "held_hours,wasted_hours,wasted_share,wasted_gpu_hours,wasted_cost,accepted_core_hours,remark"};
inline constexpr ColumnPreset kArrayColumns{
    "Columns of --by array",
    "tasks,failed_tasks,elapsed_min_s,elapsed_median_s,elapsed_p95_s,elapsed_max_s,mem_peak_min_bytes,"
    "mem_peak_median_bytes,mem_peak_p95_bytes,mem_peak_max_bytes"};
inline constexpr ColumnPreset kNodeColumns{"Columns of --by node",
                                           "held_cpus,busy_cpus,avg_node_load,node_gpu_use,node_coverage"};

// As the user asked for it.
struct ReportRequest {
  std::string title;
  GroupKeys keys;
  std::optional<std::string> columns, sort;
  std::size_t top = SIZE_MAX;
  bool is_fair = false;  // Naming one of kFairColumns says the same.
  std::optional<Window> compares;
  bool is_for_reading = false;  // Of the many fair columns, people get those that decide a ranking.
  bool is_for_people = false;   // Also on a page.
};

struct Report {
  bool is_fair = false, rests_on_estimate = false, has_jobs = false;
  // Those that no selected job has, which is the sign of a dump that lacks their columns.
  std::vector<std::string> unknown_figures;
};

Report WriteReport(const AnalysedArchive& archive, const Filter& filter, const ReportRequest& asked, TableSink& sink);

}  // namespace effarchive
