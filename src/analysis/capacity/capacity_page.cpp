#include "analysis/capacity/capacity_page.h"

#include <fmt/format.h>

#include "analysis/ranking/report.h"
#include "analysis/ranking/tables.h"
#include "base/parallel.h"
#include "base/stamps.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

const Cell& CellIn(const Table& table, const Row& row, std::string_view name) {
  return row[FindHeading(table.headings, name)];
}

std::vector<std::string> DescribeBottlenecks(Table table, std::size_t keys) {
  constexpr std::size_t kMostTold = 5;
  SortTable(table, SortOrder("wait_hours"));
  std::vector<std::string> sentences;
  for (const Row& row : table.rows) {
    const auto figure = [&](std::string_view name) { return AsReal(CellIn(table, row, name)); };
    const std::string_view cause = TextOf(CellIn(table, row, "bottleneck"));
    if (sentences.size() == kMostTold || figure("waiting_jobs") < 0.1 || cause.empty()) continue;
    const Real waste = figure("bottleneck_waste");
    const std::string why = !waste && figure("bottleneck_share") == figure("waited_for_other")
                                ? "nothing was exhausted, so look at limits, priorities and reservations"
                                : fmt::format("it had run out of {}", cause);
    sentences.push_back(
        fmt::format("In {}{}{}, jobs waited {} hours in all. For {:.0f}% of those, {}.{}",
                    keys > 1 ? TextOf(row[0]) : "", keys > 1 ? "/" : "", TextOf(row[keys - 1]),
                    Quoted(Unit::kHours, figure("wait_hours")), OrNan(figure("bottleneck_share")), why,
                    waste ? fmt::format(" The jobs that ran then wasted {:.0f}% of what they held.", *waste) : ""));
  }
  return sentences;
}

// A day that does not count is a gap in the line.
Chart TimelineChart(const Table& by_day, std::string title, std::string_view columns) {
  Table data = Columns(by_day, fmt::format("day,{}", columns));
  data.title = std::move(title);
  data.total.clear();
  data.headings.front().unit = Unit::kDate;
  std::vector<Row> rows;
  for (Row& row : data.rows) {
    const std::int64_t day = ParseWallTime(TextOf(row.front())).OrZero();
    if (!rows.empty() && rows.back().front() != Cell(day - kDay)) rows.emplace_back(row.size()).front() = day - kDay;
    row.front() = day;
    rows.push_back(std::move(row));
  }
  data.rows = std::move(rows);
  const bool is_share = data.headings.back().unit == Unit::kPercent;
  return {.kind = Chart::Kind::kLines,
          .data = std::move(data),
          .ceiling = is_share ? Real(100) : Real(),
          .is_illustration = true};
}

}  // namespace

GroupKeys UsualCapacityKeys(const Site& site) {
  const std::span<const PartitionProfile> all = site.partitions();
  return FindGroupKeys(!all.empty() && all.front().cluster != all.back().cluster ? "cluster,partition" : "partition");
}

Table ReadableCapacity(Table table) {
  std::string names;
  for (std::size_t i = 0; i < FindHeading(table.headings, "counted_hours"); ++i) names += table.headings[i].name + ",";
  return Columns(std::move(table),
                 names +
                     "capacity_core_hours,core_hours,allocated,cores_used,memory_allocated?,memory_used?,"
                     "gpus_allocated?,gpus_used?,waiting_jobs,bottleneck?,bottleneck_share?,bottleneck_waste?");
}

Table WaitTable(const AnalysedArchive& archive, const CapacityRequest& request, const GroupKeys& keys) {
  Filter filter;
  filter.window = request.period;
  if (!request.clusters.empty()) filter.RequireAnyOf(&Job::cluster, request.clusters);
  if (!request.partitions.empty()) filter.RequireAnyOf(&Job::partition, request.partitions);
  filter.Require(&Job::start, [&](const Job& job) { return request.period.Holds(job.start); });
  std::string columns;
  for (const GroupKey* key : keys) columns += key->heading().name + ",";
  TableCollector waits;
  WriteReport(archive, filter, {.keys = keys, .columns = columns + "jobs,core_hours,wait_median_s,wait_p95_s"}, waits);
  return std::move(waits.table);
}

CapacityPage DescribeCapacity(const AnalysedArchive& archive, const CapacityRequest& request, const GroupKeys& keys) {
  const GroupKeys usual = UsualCapacityKeys(archive.judge().site());  // Both are made here, before threads want them.
  const std::array groupings{keys.empty() ? usual : keys, usual, FindGroupKeys("day"), FindGroupKeys("weekday,hour")};
  std::vector<Table> tables;
  Table by_size, by_limit;
  const auto measure_waits = [&](const char* key, const char* title, Table& waits) {
    waits = WaitTable(archive, request, FindGroupKeys(key));
    std::tie(waits.name, waits.title) = std::tuple(key, title);
  };
  RunSideBySide({[&] { tables = MeasureCapacity(archive, request, groupings); },
                 [&] { measure_waits("size", "Waits of the jobs that started, by size", by_size); },
                 [&] { measure_waits("limit", "Their waits by time limit", by_limit); }});
  CapacityPage page{DescribeBottlenecks(tables[1], usual.size())};
  if (tables[0].rows.empty()) return page;
  page.blocks.emplace_back(ReadableCapacity(tables[0]));
  for (const std::string& sentence : page.bottlenecks) page.blocks.emplace_back(Paragraph{sentence});
  const auto is_unknown = [&](const Row& row) { return !IsKnown(CellIn(tables[1], row, "capacity_core_hours")); };
  page.blocks.emplace_back(Note(
      std::ranges::any_of(tables[1].rows, is_unknown)
          ? "Where the capacity is unknown, ingest a listing of the nodes, or give their CPUs in the settings."
          : "Days without data and declared downtime do not count. Jobs waiting is the mean length of the queue."));
  page.blocks.emplace_back(std::move(by_size));
  page.blocks.emplace_back(std::move(by_limit));
  page.blocks.emplace_back(
      TimelineChart(tables[2], "How full, day by day", "allocated,cores_used,memory_allocated?,gpus_allocated?"));
  page.blocks.emplace_back(TimelineChart(tables[2], "Jobs waiting, day by day", "waiting_jobs"));
  page.blocks.emplace_back(HeatMapOf(tables[3], "allocated", "Cores allocated, %, by weekday and hour"));
  page.blocks.emplace_back(HeatMapOf(tables[3], "waiting_jobs", "Jobs waiting, by weekday and hour"));
  return page;
}

}  // namespace effarchive
