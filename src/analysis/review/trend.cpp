#include <algorithm>

#include "analysis/ranking/group_columns.h"
#include "analysis/ranking/tables.h"
#include "analysis/review/sections.h"
#include "base/calendar.h"

namespace effarchive {

Blocks TrendSection(const Review& review, const Figures& figures) {
  const GroupColumns columns = FindGroupColumns(
      "jobs,users,core_hours,gpu_hours,cpu_eff,mem_eff,gpu_eff,idle_core_hours,wasted_hours,lost_core_hours,"
      "wait_median_s,wait_p95_s,cost,coverage");
  Table months{
      .headings = {{"month", "Month", Unit::kMonth}, {"days_without_data", "Days without data", Unit::kCount}}};
  for (const GroupColumn& column : columns) months.headings.push_back(column.heading);
  const auto labelled = [&](Cell label, Window window, Row row) {
    row.insert(row.begin(), {std::move(label), review.CountDaysMissingIn(window)});
    return row;
  };
  Chart use = UseChart(Chart::Kind::kColumns, "Core-hours by month", months.headings.front());
  const std::vector<Group>& groups = figures.months.groups;
  Zone zone = review.source.zone();
  for (int i = 0; i < Review::kTrendMonths; ++i) {
    const std::int64_t first_day = StartOfMonth(zone.ToWall(review.trend.since), i);
    const Window window = MonthAround(first_day, zone).Within(review.trend);
    const auto month =
        std::ranges::find(groups, window.since, [](const Group& group) { return group.id.window.since; });
    if (months.rows.empty() && month == groups.end() && i + 1 < Review::kTrendMonths) continue;
    months.rows.push_back(
        labelled(first_day, window, month == groups.end() ? Row(columns.size()) : RowOf(columns, *month)));
    AddUse(use, first_day, month == groups.end() ? CoreUse() : CoreUse::Of(month->totals));
  }
  const Chart efficiency{
      .kind = Chart::Kind::kLines,
      .data = Columns({"Efficiency by month", months.headings, months.rows}, "month,cpu_eff,mem_eff,gpu_eff?"),
      .ceiling = 100,
      .is_illustration = true};
  if (groups.size() > 1)
    months.total = labelled("Total", review.trend, TotalRowOf(columns, *figures.months.total, figures.months.keys));

  return {
      Note("A job that crosses the edge of a month is split between them, so the months add up to the year. A month "
           "without jobs in the archive is blank, and not zero."),
      Columns(months,
              "month,days_without_data,jobs,users,core_hours,gpu_hours?,cpu_eff,mem_eff,gpu_eff?,idle_core_hours,"
              "wasted_hours,lost_core_hours,wait_median_s,wait_p95_s,cost?,coverage"),
      use, efficiency};
}

}  // namespace effarchive
