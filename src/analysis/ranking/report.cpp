#include "analysis/ranking/report.h"

#include "analysis/ranking/nodes.h"
#include "analysis/ranking/subtotal_groups.h"
#include "query/group/array_spread.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

std::vector<ReportColumn> DeclareReportColumns() {
  using enum Unit;
  using Group = const GroupTotals&;
  return {
      {{"jobs", "Jobs", kCount, Ideal::kNone, 1},
       "jobs that touch the window",
       [](Group group) { return Cell(group.totals.jobs); }},
      {{"users", "Users", kCount, Ideal::kNone, 7},
       "different users",
       [](Group group) { return ToCell(group.users.Count()); }},
      {{"core_hours", "Core-hours", kHours},
       "allocated",
       [](Group group) { return ToCell(group.totals.core_ms.Hours()); }},
      {{"gpu_hours", "GPU-hours", kHours, Ideal::kNone, 3},
       "allocated",
       [](Group group) { return ToCell(group.totals.gpu_ms.Hours()); }},
      {{"cpu_eff", "CPU eff", kPercent, Ideal::kHigh},
       "CPU time over the core time of the jobs where it is known",
       [](Group group) { return ToCell(group.totals.CpuEfficiency()); }},
      {{"mem_eff", "Mem eff", kPercent, Ideal::kHeadroom},
       "peak over allocated memory, weighted by run time",
       [](Group group) { return ToCell(group.totals.MemoryEfficiency()); }},
      {{"time_eff", "Time eff", kPercent, Ideal::kHeadroom, 4},
       "run time over the limits of the jobs that ran",
       [](Group group) { return ToCell(group.totals.TimeEfficiency()); }},
      {{"gpu_eff", "GPU eff", kPercent, Ideal::kHigh, 5},
       "GPU use, weighted by GPU time",
       [](Group group) { return ToCell(group.totals.GpuEfficiency()); }},
      {{"idle_core_hours", "Idle core-h", kHours},
       "allocated and not used, job by job",
       [](Group group) { return ToCell(group.totals.idle_core_ms.Hours()); }},
      {{"idle_mem_gib_hours", "Idle GiB-h", kHours, Ideal::kNone, 6},
       "memory allocated above the peak, times run time",
       [](Group group) { return ToCell(group.totals.idle_byte_ms.In(1000.0 * kHour * kGiB)); }},
      {{"coverage", "Coverage", kPercent, Ideal::kNone, 2},
       "the share of the core-hours whose CPU use is known",
       [](Group group) { return ToCell(group.totals.Coverage()); }},
  };
}

void AppendCells(const GroupTotals& group, Row& row) {
  for (const ReportColumn& column : ReportColumns()) row.push_back(column.read(group));
}

struct ArrayTotals : GroupTotals {
  ArraySpread spread;

  void Add(const Job& job, const Share& share) {
    GroupTotals::Add(job, share);
    spread.Add(job);
  }
  ArrayTotals& operator+=(const ArrayTotals& other) {
    GroupTotals::operator+=(other);
    spread += other.spread;
    return *this;
  }
  static FieldSet Fields() { return GroupTotals::Fields() | ArraySpread::Fields(); }
};

void AppendCells(ArrayTotals& group, Row& row) {
  AppendCells(static_cast<const GroupTotals&>(group), row);
  group.spread.AppendCells(row);
}

template <class Accumulator>
void AddRows(std::map<Row, Accumulator> groups, std::size_t key_count, Table& table) {
  GroupTotals all;
  while (!groups.empty()) {
    auto group = groups.extract(groups.begin());
    all += group.mapped();
    Row& row = table.rows.emplace_back(std::move(group.key()));
    row.reserve(table.headings.size());
    AppendCells(group.mapped(), row);
  }
  if (table.rows.size() < 2) return;
  table.total.resize(key_count);
  table.total.front() = "Total";
  AppendCells(all, table.total);
  table.total.resize(table.headings.size());
}

}  // namespace

std::span<const ReportColumn> ReportColumns() {
  static const std::vector<ReportColumn> columns = DeclareReportColumns();
  return columns;
}

Table Report(const JobSource& source, const Filter& filter, std::span<const GroupKey* const> keys) {
  const auto has_key = [&](GroupKey::Kind kind) { return std::ranges::count(keys, kind, &GroupKey::kind) > 0; };
  if (has_key(GroupKey::Kind::kNode)) return ReportByNode(source, filter, keys);
  Table table;
  for (const GroupKey* key : keys) table.headings.push_back(key->heading);
  for (const ReportColumn& column : ReportColumns()) table.headings.push_back(column.heading);
  if (has_key(GroupKey::Kind::kArray)) {
    ArraySpread::AppendHeadings(table.headings);
    AddRows(GroupJobs<ArrayTotals>(source, filter, keys, ArrayTotals::Fields()), keys.size(), table);
  } else if (auto groups = GroupSubtotals(source, filter, keys)) {
    AddRows(std::move(*groups), keys.size(), table);
  } else {
    AddRows(GroupJobs<GroupTotals>(source, filter, keys, GroupTotals::Fields()), keys.size(), table);
  }
  // A job counts in each month that it touches, so the months' jobs do not add up.
  if (has_key(GroupKey::Kind::kMonth) && !table.total.empty())
    table.total[FindHeading(table.headings, "jobs")] = Cell();
  SortTable(table, SortOrder("idle_core_hours"));
  return table;
}

}  // namespace effarchive
