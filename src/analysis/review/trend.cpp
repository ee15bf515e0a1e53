#include <algorithm>

#include "analysis/review/sections.h"
#include "analysis/review/tables.h"
#include "base/calendar.h"

namespace effarchive {
namespace {

// The report by month, in order, with a row for every month and real dates.
Table EveryMonth(const Review& review, const Table& report) {
  Table table{.headings = report.headings, .total = report.total};
  table.headings.front().unit = Unit::kMonth;
  table.headings.push_back({"days_without_data", "Days without data", Unit::kCount});
  if (!table.total.empty()) table.total.emplace_back(review.CountDaysMissingIn(review.trend));

  Zone zone = review.source.zone();
  for (int i = 0; i < Review::kTrendMonths; ++i) {
    const std::int64_t month = StartOfMonth(zone.ToWall(review.trend.since), i);
    const auto found =
        std::ranges::find(report.rows, Cell(FormatMonth(month)), [](const Row& row) { return row.front(); });
    Row& row = table.rows.emplace_back(found != report.rows.end() ? *found : Row(report.headings.size()));
    row.front() = month;
    row.emplace_back(review.CountDaysMissingIn(MonthAround(month, zone).Within(review.trend)));
  }
  return table;
}

}  // namespace

Section TrendSection(const Review& review, const Figures& figures) {
  const Table months = EveryMonth(review, figures.months);
  Chart use = UseChart(Chart::Kind::kColumns, "Core-hours by month", months.headings.front());
  for (const Row& row : months.rows) AddUse(use, row.front(), months, row);
  Chart efficiency{.kind = Chart::Kind::kLines,
                   .data = Columns(months, "month,cpu_eff,mem_eff,gpu_eff?"),
                   .ceiling = 100,
                   .is_illustration = true};
  efficiency.data.title = "Efficiency by month";
  efficiency.data.total.clear();

  return {
      "trend",
      "Trend",
      {Note("A job that crosses the edge of a month is split between them, so the months add up to the year. A month "
            "without jobs in the archive is blank, and not zero."),
       Columns(months,
               "month,days_without_data,jobs,users,core_hours,gpu_hours?,cpu_eff,mem_eff,gpu_eff?,idle_core_hours,"
               "reclaimable_core_hours,lost_core_hours,wait_median_s,wait_p95_s,cost?,coverage"),
       use, efficiency}};
}

}  // namespace effarchive
