#include "analysis/gate/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/quantity.h"

namespace effarchive {
namespace {

// Further digits would only be noise in a diff.
double RoundForBaseline(double value, Unit unit) {
  return unit == Unit::kHours ? std::round(value * 1000) / 1000 : std::round(value);
}

void AddToBaseline(const StageFootprint& stage, MetricSet metrics, StageBaseline& baseline) {
  for (std::size_t i = 0; i < kGateMetrics.size(); ++i) {
    const Real value = stage.metrics[i].value;
    // The count of jobs is always kept, since it tells which runs had the stage.
    if (!value || !(metrics[i] || kGateMetrics[i].kind == GateMetric::Kind::kJobCount)) continue;
    const double rounded = RoundForBaseline(*value, kGateMetrics[i].unit);
    baseline[i].insert(std::ranges::upper_bound(baseline[i], rounded), rounded);
  }
}

void RequireFitForBaseline(const PipelineRun& run, const StageFootprint& total, MetricSet metrics) {
  const auto refusal = [&](std::string_view reason, const std::string& hint) {
    return Error(fmt::format("{} cannot be a baseline: {}", run.name, reason), hint);
  };
  if (run.rejected_lines > 0) throw refusal(Plural(run.rejected_lines, "line") + " could not be read", "");
  if (total.jobs.empty()) throw refusal("it has no jobs", "check the filters, and the export");
  if (const std::string obstacle = total.Obstacle(); !obstacle.empty()) {
    throw refusal(obstacle, "use a run that has ended well; --allow-failed counts failed jobs like any other");
  }
  for (std::size_t i = 0; i < kGateMetrics.size(); ++i) {
    if (!metrics[i] || total.Obstacle(i).empty()) continue;
    throw refusal(fmt::format("{} is {}", kGateMetrics[i].name, total.Obstacle(i)),
                  "export the jobs with their steps (no sacct -X), or leave the metric out with --metrics");
  }
}

}  // namespace

void Baseline::Add(const PipelineRun& run) {
  const Footprint& footprint = run.footprint;
  RequireFitForBaseline(run, footprint.total, metrics);
  ++runs;
  AddToBaseline(footprint.total, metrics, total);
  for (const auto& [name, stage] : footprint.stages) AddToBaseline(stage, metrics, stages[name]);
}

bool Baseline::IsInEveryRun(const StageBaseline& stage) const { return stage[FindGateMetric("jobs")].size() >= runs; }

}  // namespace effarchive
