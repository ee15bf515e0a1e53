#include <fmt/format.h>

#include <algorithm>

#include "analysis/ranking/tables.h"
#include "analysis/review/sections.h"

namespace effarchive {
namespace {

Chart UseOverTime(const Review& review, const Figures& figures) {
  const std::vector<JobSample::Step>& steps = figures.jobs.steps();
  const std::int64_t days = review.DaysIn(steps.front().window).days();
  Chart chart =
      UseChart(Chart::Kind::kColumns, days == 1 ? "Core-hours by day" : fmt::format("Core-hours every {} days", days),
               {"day", "Day", Unit::kDate});
  for (const auto& [window, use] : steps) AddUse(chart, review.DaysIn(window).first, use);
  return chart;
}

Chart MostWaste(const RankedGroups& ranking, std::string_view groups) {
  constexpr std::size_t kMostBars = 10;
  Chart chart{.kind = Chart::Kind::kBars,
              .data = {fmt::format("{} in order of rank", groups),
                       {ranking.keys.front()->heading(),
                        {"wasted", "Wasted", Unit::kHours},
                        {"needed", "Needed", Unit::kHours},
                        {"unjudged", "Not judged", Unit::kHours}}},
              .value_title = "Core-hours held",
              .hues = {Hue::kWasted, Hue::kUsed, Hue::kUnmeasured},
              .is_illustration = true};
  for (const Group& group : std::span(ranking.groups).first(std::min(kMostBars, ranking.groups.size()))) {
    const Real hours = group.HeldHours(), wasted = group.WastedHours();
    if (!hours) continue;
    const double judged = group.totals["judged_held_ms"].Hours().value_or(0);
    chart.data.rows.push_back({ToCell(group.name()), ToCell(wasted),
                               wasted ? Cell(std::max(0.0, judged - *wasted)) : Cell(),
                               std::max(0.0, *hours - judged)});
  }
  return chart;
}

Chart HoursAgainstEfficiency(const Figures& figures) {
  Chart chart{.kind = Chart::Kind::kScatter,
              .data = TableOf(figures.users, "user,core_hours,cpu_eff"),
              .ceiling = 100,
              .is_illustration = true};
  chart.data.title = "Hours against CPU efficiency, a point a user";
  chart.data.total.clear();
  // Users of a few minutes would stretch the axis over nothing.
  std::erase_if(chart.data.rows, [](const Row& row) { return AsReal(row[1]) < 1 || !IsKnown(row[2]); });
  constexpr std::size_t kMostPoints = 1000;
  if (chart.data.rows.size() > kMostPoints) chart.data.title += fmt::format(", for the first {}", kMostPoints);
  chart.data.rows.resize(std::min(chart.data.rows.size(), kMostPoints));
  return chart;
}

Chart CpuAgainstMemory(const Figures& figures) {
  const auto label = [](std::size_t tenth) {
    return tenth + 1 < JobSample::kTenths ? fmt::format("{}–{}", 10 * tenth, 10 * tenth + 10) : "90+";
  };
  Chart chart{.kind = Chart::Kind::kHeatMap,
              .data = {"Core-hours by CPU and memory efficiency", {{"mem_eff", "Memory efficiency, %"}}},
              .across_title = "CPU efficiency, %",
              .is_illustration = true};
  for (std::size_t cpu = 0; cpu < JobSample::kTenths; ++cpu)
    chart.data.headings.push_back({label(cpu), label(cpu), Unit::kHours});
  bool has_any = false;
  for (std::size_t memory = JobSample::kTenths; memory-- > 0;) {
    Row& row = chart.data.rows.emplace_back(Row{label(memory)});
    for (std::size_t cpu = 0; cpu < JobSample::kTenths; ++cpu) {
      const Real hours = figures.jobs.CoreMsAt(memory, cpu).Hours();
      has_any |= hours.has_value();
      row.emplace_back(hours.value_or(0));
    }
  }
  if (!has_any) chart.data.rows.clear();
  return chart;
}

}  // namespace

std::vector<Chart> SummaryCharts(const Review& review, const Figures& figures) {
  return {UseOverTime(review, figures),
          review.is_per_account ? MostWaste(figures.users, "Users") : MostWaste(figures.accounts, "Accounts"),
          HoursAgainstEfficiency(figures), CpuAgainstMemory(figures)};
}

}  // namespace effarchive
