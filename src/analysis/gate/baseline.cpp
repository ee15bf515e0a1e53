#include "analysis/gate/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/gate/limits.h"
#include "base/error.h"
#include "base/quantity.h"
#include "base/strings.h"

namespace effarchive {
namespace {

constexpr std::size_t kFirstRunsKept = 5;

std::string FingerprintOf(const PipelineRun& run) { return fmt::format("{:016x}", run.footprint.total.fingerprint); }

}  // namespace

double RoundForBaseline(double value, Unit unit) {
  const double parts = unit == Unit::kHours ? 1e6 : unit == Unit::kSeconds ? 1e3 : 1;
  return std::round(value * parts) / parts;
}

std::vector<double> MetricHistory::Counted() const {
  std::vector<double> counted;
  for (const Real value : std::span(values).subspan(counts_from)) {
    if (value) counted.push_back(*value);
  }
  return counted;
}

void RequireFitForBaseline(const PipelineRun& run, MetricSet metrics) {
  const StageFootprint& total = run.footprint.total;
  const auto refusal = [&](std::string_view reason, const std::string& hint) {
    return Error(fmt::format("{} cannot be a baseline: {}", run.name, reason), hint);
  };
  if (run.rejected_lines > 0) throw refusal(Plural(run.rejected_lines, "line") + " could not be read", "");
  if (run.has_cached_tasks) throw refusal("some of its tasks were cached", "run the pipeline without -resume");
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

void Baseline::Add(const PipelineRun& run, BaselineRun about, const RunEffects& effects) {
  RequireFitForBaseline(run, metrics);
  const auto add = [&](const std::string& name, const StageFootprint& stage, StageBaseline& histories) {
    for (std::size_t i = 0; i < kGateMetrics.size(); ++i) {
      MetricHistory& history = histories[i];
      history.values.resize(runs.size() + 1);
      if (effects.restarts.contains({name, i})) history = {history.values, runs.size()};
      const Real value = stage.metrics[i].value;
      // The count of jobs is always kept, since it tells which runs had the stage.
      if (!value || !(metrics[i] || kGateMetrics[i].kind == GateMetric::Kind::kJobCount)) continue;
      const double rounded = RoundForBaseline(*value, kGateMetrics[i].unit);
      history.values.back() = rounded;
      const bool is_typical = history.first.empty() || !effects.drops.contains({name, i});
      if (is_typical && history.first.size() < kFirstRunsKept) history.first.push_back(rounded);
    }
  };
  add(std::string(kWholeRun), run.footprint.total, total);
  for (const auto& [name, stage] : run.footprint.stages) stages.try_emplace(name);
  for (auto& [name, histories] : stages) {
    const auto stage = run.footprint.stages.find(name);
    add(name, stage == run.footprint.stages.end() ? StageFootprint() : stage->second, histories);
  }
  about.fingerprint = FingerprintOf(run);
  runs.push_back(std::move(about));
}

bool Baseline::Has(const PipelineRun& run) const {
  return std::ranges::count(runs, FingerprintOf(run), &BaselineRun::fingerprint) > 0;
}

void Baseline::Drop(std::string_view label) {
  std::size_t place = std::ranges::find(runs, label, &BaselineRun::label) - runs.begin();
  if (const Number number = ParseInteger(label); place == runs.size() && number > 0) place = *number - 1;
  if (place >= runs.size())
    throw Error(fmt::format("the baseline has no run '{}'", label),
                fmt::format("give a label, or a place from 1 to {}", runs.size()));
  if (std::ranges::count(runs, label, &BaselineRun::label) > 1)
    throw Error(fmt::format("several runs have the label '{}'", label), "give its place, from 1 on");
  if (runs.size() == 1) throw Error("a baseline cannot lose its only run");
  if (runs[place].fingerprint.empty())
    throw Error("a baseline of version 1 does not tell which figures are of which run",
                "record it anew, or let --keep take the old runs");
  Remove(place, /*was_mistake=*/true);
}

void Baseline::KeepLast(std::size_t count) {
  while (runs.size() > count) Remove(0, /*was_mistake=*/false);
}

void Baseline::Remove(std::size_t place, bool was_mistake) {
  const auto remove = [&](StageBaseline& stage) {
    for (MetricHistory& history : stage) {
      const bool counted = place >= history.counts_from;
      const auto own = std::ranges::find(history.first, OrNan(history.values[place]));
      if (was_mistake && counted && own != history.first.end()) history.first.erase(own);
      history.values.erase(history.values.begin() + static_cast<std::ptrdiff_t>(place));
      history.counts_from -= !counted;
      // Without the run whose change was accepted, the earlier ones count again.
      if (history.counts_from == history.values.size()) history.counts_from = 0;
      if (history.first.empty()) history.first = history.Counted();
    }
  };
  remove(total);
  for (auto& [name, stage] : stages) remove(stage);
  std::erase_if(stages, [](const auto& stage) {
    return std::ranges::none_of(stage.second[FindGateMetric("jobs")].values, &Real::has_value);
  });
  runs.erase(runs.begin() + static_cast<std::ptrdiff_t>(place));
}

bool Baseline::IsInEveryRun(const StageBaseline& stage) {
  const MetricHistory& jobs = stage[FindGateMetric("jobs")];
  return jobs.Counted().size() == jobs.values.size() - jobs.counts_from;
}

}  // namespace effarchive
