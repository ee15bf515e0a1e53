#include "analysis/gate/trend.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/gate/limits.h"

namespace effarchive {
namespace {

// A step is 5% of the first runs' mean, so that noise stays flat.
Cell DescribeTrend(const MetricHistory& history, std::size_t skipped, Real now) {
  constexpr std::array kSteps{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const double first =
      std::reduce(history.first.begin(), history.first.end()) / static_cast<double>(history.first.size());
  if (!now || !(first > 0)) return {};
  std::vector<Real> values(history.values.begin() + static_cast<std::ptrdiff_t>(skipped), history.values.end());
  values.push_back(now);
  std::string line;
  for (const Real value : values)
    line += value ? kSteps.at(std::lround(std::clamp(2 + (*value / first - 1) / 0.05, 0.0, 7.0))) : "·";
  return fmt::format("{} {:+}%", line, std::lround(std::min(100 * (*now / first - 1), 1e9)));
}

}  // namespace

Section TrendOfStages(const Baseline& baseline, const Footprint& run) {
  constexpr std::size_t kMostRunsDrawn = 20;
  const std::vector<BaselineRun>& runs = baseline.runs;
  const auto unordered = static_cast<std::size_t>(std::ranges::count(runs, "", &BaselineRun::fingerprint));
  const std::size_t skipped = std::max(unordered, runs.size() - std::min(runs.size(), kMostRunsDrawn));
  Section section{"trend", "Trend"};
  if (runs.size() - skipped < 2) return section;
  Table table{.headings = {{"stage", "Stage"}, {"cpu_s"}, {"mem_peak_bytes"}, {"elapsed_s"}}};
  const auto add = [&](std::string_view name, const StageBaseline& stage, const StageFootprint& now) {
    Row& row = table.rows.emplace_back(Row{ToCell(name)});
    for (const Heading& heading : std::span(table.headings).subspan(1))
      row.push_back(
          DescribeTrend(stage[FindGateMetric(heading.name)], skipped, now.metrics[FindGateMetric(heading.name)].value));
  };
  for (const auto& [name, stage] : run.stages) {
    if (baseline.stages.contains(name)) add(name, baseline.stages.at(name), stage);
  }
  add(kWholeRun, baseline.total, run.total);
  const auto name = [](const BaselineRun& one) {
    return one.label.empty() ? one.date : fmt::format("{} ({})", one.label, one.date);
  };
  section.blocks = {
      std::move(table),
      Note(fmt::format(
          "The runs from {} to {}, and then this one. A step is 5%, and the change is since the first runs.",
          name(runs[skipped]), name(runs.back())))};
  return section;
}

}  // namespace effarchive
