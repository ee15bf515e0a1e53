#include "analysis/ranking/group_columns.h"

#include <fmt/format.h>

#include <cmath>

#include "base/error.h"
#include "base/strings.h"

namespace effarchive {
namespace {

using Kind = GroupColumn::Kind;

GroupColumn ColumnOf(Heading heading, std::string_view help, Needs needs, auto figure, Kind kind = Kind::kFigure) {
  const auto read = [figure](const Group& group) { return ToCell(std::invoke(figure, group)); };
  return {std::move(heading), help, needs, read, kind};
}

Needs Sums(std::initializer_list<MeasureId> measures, unsigned parts = 0) { return {SetOf(measures), parts}; }

// Those that are more than one sum.
GroupColumns ComputedGroupColumns() {
  using enum Unit;
  using enum Ideal;
  const auto of_nodes = [](Heading heading, std::string_view help, Real NodeUse::*figure) {
    const auto read = [figure](const Group& group) { return group.nodes.*figure; };
    return ColumnOf(std::move(heading), help, {.sums = SetOf({"core_ms"}), .node_use = true}, read, Kind::kNoTotal);
  };
  return {
      ColumnOf(
          {"jobs", "Jobs", kCount, kNone, 1}, "jobs that touch the window", {},
          [](const Group& group) { return Number(group.totals.jobs); }, Kind::kOfWholeJobs),
      ColumnOf({"users", "Users", kCount, kNone, 7}, "different users", Sums({}, Needs::kUsers),
               [](const Group& group) { return group.users.Count(); }),
      ColumnOf({"cpu_eff", "CPU eff", kPercent, kHigh}, "CPU time over the core time of the jobs where it is known",
               Sums({"cpu_ms", "measured_core_ms"}), &Group::CpuEfficiency),
      ColumnOf({"mem_eff", "Mem eff", kPercent, kHeadroom}, "peak over allocated memory, weighted by run time",
               Sums({"peak_byte_ms", "held_byte_ms"}), &Group::MemoryEfficiency),
      ColumnOf({"time_eff", "Time eff", kPercent, kHeadroom, 4}, "run time over the limits of the jobs that ran",
               Sums({"limited_elapsed_ms", "limit_ms"}), &Group::TimeEfficiency),
      ColumnOf({"gpu_eff", "GPU eff", kPercent, kHigh, 5}, "GPU use, weighted by GPU time",
               Sums({"used_gpu_milli_ms", "measured_gpu_ms"}), &Group::GpuEfficiency),
      ColumnOf({"coverage", "Coverage", kPercent, kNone, 2}, "the share of the core-hours whose CPU use is known",
               Sums({"measured_core_ms", "core_ms"}), &Group::CpuCoverage),
      ColumnOf({"mem_coverage", "Mem coverage", kPercent, kNone, 9},
               "the share of the core-hours whose memory use is known", Sums({"memory_measured_core_ms", "core_ms"}),
               &Group::MemoryCoverage),
      ColumnOf({"gpu_coverage", "GPU coverage", kPercent, kNone, 9}, "the share of the GPU-hours whose use is known",
               Sums({"measured_gpu_ms", "gpu_ms"}), &Group::GpuCoverage),

      ColumnOf({"rank", "Rank", kCode}, "by wasted hours; unknown where the note says why it has none", kNeedsOfRank,
               &Group::rank, Kind::kRank),
      ColumnOf({"wasted_share", "Share wasted", kPercent, kNone, 3}, "of the held hours that could be judged",
               kNeedsOfRank, &Group::WastedShare),
      ColumnOf({"reclaimable_share", "Reclaimable share", kPercent, kNone, 3}, "of the core-hours that could be judged",
               kNeedsOfRank, &Group::ReclaimableShare),
      ColumnOf({"judged", "Judged", kPercent, kNone, 8},
               "the share of the core-hours that were measured well enough to judge", kNeedsOfRank,
               &Group::JudgedShare),
      ColumnOf({"basis", "Basis", kText, kNone, 8},
               "estimate where a partition's nodes were estimated from its jobs, else known", kNeedsOfRank,
               [](const Group& group) {
                 return !group.ReclaimableCoreHours() ? "" : group.RestsOnEstimate() ? "estimate" : "known";
               }),
      {{"note", "Note"},
       "unmeasured, doubtful, exempt, accepted, little use, mended, no clear cause, mostly well used or efficient",
       kNeedsOfRank,
       &Group::Note,
       Kind::kNoTotal},
      {{"remark", "Note"}, "the same in plain words", kNeedsOfRank, &Group::Remark, Kind::kNoTotal},
      ColumnOf({"lost_core_hours", "Lost core-h", kHours, kNone, 4}, "the sum of the next three",
               Sums({"failed_core_ms", "timeout_core_ms", "out_of_memory_core_ms"}), &Group::LostCoreHours),
      ColumnOf({"wait_median_s", "Median wait", kSeconds, kNone, 6}, "in the queue, over the jobs that started",
               Sums({}, Needs::kWaits), &Group::MedianWait, Kind::kOfWholeJobs),
      ColumnOf({"wait_p95_s", "p95 wait", kSeconds, kNone, 7}, "the wait that 95% of them did not exceed",
               Sums({}, Needs::kWaits), &Group::LongWait, Kind::kOfWholeJobs),
      ColumnOf({"capacity_core_hours", "Capacity core-h", kHours, kNone, 7},
               "by partition or cluster: its CPUs x the hours that have data and no downtime",
               Sums({}, Needs::kPartitions), &Group::capacity_core_hours, Kind::kCapacity),
      ColumnOf({"allocated", "Of capacity", kPercent, kNone, 2}, "the share of that which jobs held",
               Sums({"core_ms"}, Needs::kPartitions), &Group::ShareOfCpuCapacity),
      ColumnOf({"gpus_allocated", "Of GPU capacity", kPercent, kNone, 7}, "the same for its GPUs",
               Sums({"gpu_ms"}, Needs::kPartitions), &Group::ShareOfGpuCapacity),
      ColumnOf({"core_hours_share", "Share", kPercent}, "of all the selected jobs' core-hours",
               {.sums = SetOf({"core_ms"}), .total = true},
               [](const Group& group) {
                 return group.totals["core_ms"].PercentOf((group.all ? *group.all : group).totals["core_ms"]);
               }),
      ColumnOf({"energy_estimated", "Energy estimated", kPercent, kNone, 9},
               "the share of the energy that was not measured", Sums({"estimated_microwatt_ms", "microwatt_ms"}),
               [](const Group& group) { return group.totals.PercentOf("estimated_microwatt_ms", "microwatt_ms"); }),
      ColumnOf({"energy_coverage", "Energy coverage", kPercent, kNone, 9},
               "the share of the core-hours whose energy is counted", Sums({"powered_core_ms", "core_ms"}),
               [](const Group& group) { return group.totals.PercentOf("powered_core_ms", "core_ms"); }),
      of_nodes({"held_cpus", "CPUs held", kNumber, kNone, 1}, "on a node, while it ran any of these jobs",
               &NodeUse::held_cpus),
      of_nodes({"busy_cpus", "CPUs busy", kNumber, kNone, 1}, "the same for those at work, from the nodes' metrics",
               &NodeUse::busy_cpus),
      of_nodes({"avg_node_load", "Load", kNumber, kNone, 2}, "the node's load meanwhile", &NodeUse::load),
      of_nodes({"node_gpu_use", "GPUs busy", kPercent, kHigh, 5}, "the use of its GPUs meanwhile", &NodeUse::gpu_use),
      of_nodes({"node_coverage", "Sampled", kPercent, kNone, 2}, "the share of that time that has samples",
               &NodeUse::coverage),
  };
}

void AddColumnsOfSums(GroupColumns& columns) {
  for (std::size_t i = 0; i < kMeasures.size(); ++i) {
    const Measure::Column& sum = kMeasures[i].column;
    const auto read = [measure = MeasureId(i), is_whole = sum.unit == Unit::kCount](const Group& group) {
      const Real amount = group.totals.AmountOf(measure);
      return is_whole && amount ? Cell(std::int64_t{std::llround(*amount)}) : ToCell(amount);
    };
    const Heading heading{std::string(sum.name), std::string(sum.title), sum.unit, Ideal::kNone, sum.drop_order};
    if (!sum.name.empty()) columns.push_back({heading, sum.help, {MeasureId(i).bit()}, read});
  }
}

void AddSpread(std::string_view name, std::string_view title, Unit unit, std::string_view help, auto values,
               GroupColumns& columns) {
  for (const auto& [point, fraction, drop_order] :
       {std::tuple("min", 0.0, 4), {"median", 0.5, 1}, {"p95", 0.95, 3}, {"max", 1.0, 2}}) {
    const Heading heading{fmt::format(fmt::runtime(name), point), fmt::format("{} {}", title, point), unit,
                          Ideal::kNone, drop_order};
    const auto read = [values, at = fraction](const Group& group) { return Quantile(group.*values, at); };
    columns.push_back(ColumnOf(heading, help, Sums({}, Needs::kSpread), read, Kind::kNoTotal));
  }
}

// What a group that has no jobs has of a figure, beside one that has.
Cell NoneOf(const GroupColumn& column, const Group& other) {
  const Unit unit = column.heading.unit;
  const bool is_sum = (unit == Unit::kCount || unit == Unit::kHours) && column.kind != Kind::kCapacity;
  return is_sum && IsKnown(column.read(other)) ? Cell(0) : Cell();
}

// Adds `previous_X`, and `X_change` in percent for hours and in points for efficiencies. `measured_share` says how much
// of the use the hours were summed over: a site that has begun to measure its GPUs has not begun to waste them.
void AddChange(std::string_view name, const std::string& title, int drop_order, Real (Group::*measured_share)() const,
               Needs needs_of_share, GroupColumns& columns) {
  const GroupColumn figure = *std::ranges::find(columns, name, [](const GroupColumn& one) { return one.heading.name; });
  const bool is_in_points = figure.heading.unit == Unit::kPercent;
  const auto read_previous = [figure](const Group& group) {
    return group.previous       ? figure.read(*group.previous)
           : group.all_previous ? NoneOf(figure, *group.all_previous)
                                : Cell();
  };
  const auto read_change = [=](const Group& group) -> Cell {
    constexpr double kMostPointsApart = 10;
    const Real now = AsReal(figure.Read(group)), before = AsReal(read_previous(group));
    if (!group.previous || !now || !before) return {};
    if (is_in_points) return *now - *before;
    const Real share = measured_share ? (group.*measured_share)() : Real();
    const Real share_before = measured_share ? (*group.previous.*measured_share)() : Real();
    if (share && share_before && std::abs(*share - *share_before) > kMostPointsApart) return {};
    return *before > 0 ? Cell(100 * (*now - *before) / *before) : Cell();
  };
  columns.push_back({{"previous_" + figure.heading.name, title + " before", figure.heading.unit, Ideal::kNone, 9},
                     "",
                     figure.needs,
                     read_previous,
                     Kind::kChange});
  columns.push_back({{.name = figure.heading.name + "_change",
                      .title = title + (is_in_points ? " ± points" : " change"),
                      .unit = is_in_points ? Unit::kNumber : Unit::kPercent,
                      .drop_order = drop_order,
                      .is_change = true,
                      .can_be_new = !is_in_points},
                     "",
                     figure.needs | needs_of_share,
                     read_change,
                     Kind::kChange});
}

GroupColumns DeclareGroupColumns() {
  GroupColumns columns = ComputedGroupColumns();
  AddColumnsOfSums(columns);
  AddSpread("elapsed_{}_s", "Time", Unit::kSeconds, "of the run times of the jobs that have ended", &Tally::elapsed_s,
            columns);
  AddSpread("mem_peak_{}_bytes", "Peak", Unit::kBytes, "of their peak memory", &Tally::peak_bytes, columns);
  AddChange("core_hours", "Core-h", 0, nullptr, {}, columns);
  AddChange("jobs", "Jobs", 8, nullptr, {}, columns);
  AddChange("users", "Users", 8, nullptr, {}, columns);
  AddChange("gpu_hours", "GPU-h", 8, nullptr, {}, columns);
  AddChange("cpu_eff", "CPU eff", 0, nullptr, {}, columns);
  AddChange("mem_eff", "Mem eff", 3, nullptr, {}, columns);
  AddChange("idle_core_hours", "Idle", 4, &Group::CpuCoverage, Sums({"measured_core_ms", "core_ms"}), columns);
  AddChange("reclaimable_core_hours", "Reclaimable", 2, &Group::JudgedShare, kNeedsOfRank, columns);
  AddChange("wasted_hours", "Waste", 2, &Group::ShareWithKnownWaste, kNeedsOfRank, columns);
  return columns;
}

}  // namespace

Cell GroupColumn::Read(const Group& group) const {
  return !group.HasJobs() && group.previous && kind < Kind::kKey ? NoneOf(*this, *group.previous) : read(group);
}

std::span<const GroupColumn> AllGroupColumns() {
  static const GroupColumns columns = DeclareGroupColumns();
  return columns;
}

GroupColumn FindGroupColumn(std::string_view name, const GroupKeys& keys) {
  std::vector<std::string_view> names;
  for (const GroupKey* key : keys) {
    const auto read = [place = names.size()](const Group& group) { return group.id.cells[place]; };
    if (IsSameColumnName(names.emplace_back(key->heading().name), name))
      return {key->heading(), "", {}, read, Kind::kKey};
  }
  for (const GroupColumn& column : AllGroupColumns()) {
    if (IsSameColumnName(names.emplace_back(column.heading.name), name)) return column;
  }
  throw UnknownName("column", name, names);
}

GroupColumns FindGroupColumns(std::string_view comma_separated, const GroupKeys& keys) {
  GroupColumns columns;
  for (const std::string_view name : SplitList(comma_separated)) columns.push_back(FindGroupColumn(name, keys));
  return columns;
}

GroupColumn ColumnOfKeyOrder(const GroupKeys& keys, const GroupKeys& chosen) {
  const auto read = [=](const Group& group) {
    Row cells;
    for (const GroupKey* key : chosen) cells.push_back(group.id.cells[std::ranges::find(keys, key) - keys.begin()]);
    return Cell(OrderByKeys(chosen, cells));
  };
  return {{}, "", {}, read, Kind::kKey};
}

Needs NeedsOf(const GroupColumns& columns) {
  Needs needs;
  for (const GroupColumn& column : columns) needs = needs | column.needs;
  return needs;
}

Row RowOf(const GroupColumns& columns, const Group& group) {
  Row row;
  row.reserve(columns.size());
  for (const GroupColumn& column : columns) row.push_back(column.Read(group));
  return row;
}

Row TotalRowOf(const GroupColumns& columns, const Group& total, const GroupKeys& keys) {
  Row row;
  for (const GroupColumn& column : columns) {
    const bool is_blank = column.kind == Kind::kNoTotal || column.kind == Kind::kRank || column.kind == Kind::kKey ||
                          (column.kind == Kind::kOfWholeJobs && HasKey(keys, GroupKey::Kind::kTime));
    row.push_back(is_blank ? Cell() : column.read(total));
  }
  const auto label = std::ranges::find(columns, Kind::kKey, &GroupColumn::kind);
  if (label != columns.end()) row[label - columns.begin()] = "Total";
  return row;
}

}  // namespace effarchive
