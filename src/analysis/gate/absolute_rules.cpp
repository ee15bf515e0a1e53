#include "analysis/gate/absolute_rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/quantity.h"
#include "model/readable.h"
#include "model/strings.h"

namespace effarchive {
namespace {

std::string DescribeBreach(std::span<const Job* const> failing, const Requirement& requirement, Verdict& verdict) {
  const JobColumn& column = *requirement.condition.column;
  const double sign = Contains(requirement.text, ">") ? -1 : 1;
  const Job& worst =
      *std::ranges::max(failing, {}, [&](const Job* job) { return sign * AsReal(column.read(*job)).value_or(0); });
  const Cell cell = column.read(worst);
  verdict.value = AsReal(cell);
  verdict.worst_job = worst.id.ToString();
  return fmt::format("the worst job is {}, with {}", verdict.worst_job,
                     verdict.value ? ReadableNumber(column.heading.unit, *verdict.value) : std::string(TextOf(cell)));
}

std::optional<Verdict> CheckStage(const std::string& name, const StageFootprint& stage,
                                  const Requirement& requirement) {
  const JobColumn& column = *requirement.condition.column;
  const bool is_about_gpus = column.heading.name.starts_with("gpu_");
  std::vector<const Job*> failing, unmeasured;
  std::int64_t judged = 0;
  for (const Job* job : stage.jobs) {
    if (IsLive(job->state) || (is_about_gpus && job->gpus == 0)) continue;
    ++judged;
    if (!requirement.condition.holds(*job)) (IsKnown(column.read(*job)) ? failing : unmeasured).push_back(job);
  }
  if (judged == 0) return std::nullopt;

  Verdict verdict{name, requirement.text, Outcome::kPassed, "holds for " + Plural(judged, "job")};
  if (!failing.empty()) {
    verdict.outcome = Outcome::kRegressed;
    const std::string breach = DescribeBreach(failing, requirement, verdict);
    verdict.detail = fmt::format("fails for {} of {}; {}", failing.size(), Plural(judged, "job"), breach);
  } else if (!unmeasured.empty()) {
    verdict.outcome = Outcome::kCannotTell;
    verdict.detail = "not measured for " + NameSomeJobs(unmeasured);
  }
  return verdict;
}

}  // namespace

std::vector<Verdict> CheckEndings(const Footprint& run) {
  std::vector<Verdict> verdicts;
  for (const auto& [name, stage] : run.stages) {
    if (!stage.Obstacle().empty()) verdicts.push_back({name, "state", Outcome::kCannotTell, stage.Obstacle()});
  }
  return verdicts;
}

std::vector<Verdict> CheckRequirement(const Footprint& run, const Requirement& requirement) {
  std::vector<Verdict> verdicts;
  for (const auto& [name, stage] : run.stages) {
    if (auto verdict = CheckStage(name, stage, requirement)) verdicts.push_back(std::move(*verdict));
  }
  if (verdicts.empty()) {
    verdicts.push_back({std::string(kWholeRun), requirement.text, Outcome::kCannotTell, "applies to no job"});
  }
  return verdicts;
}

Verdict CheckMaximum(const Footprint& run, const Maximum& maximum) {
  const GateMetric& metric = kGateMetrics[maximum.metric];
  Verdict verdict{maximum.stage, fmt::format("max {}", metric.name), Outcome::kCannotTell};
  verdict.limit = maximum.value;
  const auto found = run.stages.find(maximum.stage);
  if (maximum.stage != kWholeRun && found == run.stages.end()) {
    verdict.detail = "the run has no job of this stage";
    return verdict;
  }
  const StageFootprint& stage = maximum.stage == kWholeRun ? run.total : found->second;
  const Measurement& measurement = stage.metrics[maximum.metric];
  verdict.value = measurement.value;
  if (measurement.worst_job) verdict.worst_job = measurement.worst_job->id.ToString();

  // What is missing could only add to the figure, so an excess is certain.
  const bool is_exceeded = measurement.value > maximum.value;
  verdict.detail = stage.Obstacle(maximum.metric);
  if (!measurement.value && verdict.detail.empty()) verdict.detail = "not measured";
  if (!is_exceeded && !verdict.detail.empty()) return verdict;

  verdict.outcome = is_exceeded ? Outcome::kRegressed : Outcome::kPassed;
  verdict.detail = fmt::format("{} is {} the maximum of {}", ReadableNumber(metric.unit, measurement.value.value_or(0)),
                               is_exceeded ? "over" : "within", ReadableNumber(metric.unit, maximum.value));
  if (is_exceeded && measurement.worst_job) verdict.detail += "; the worst job is " + verdict.worst_job;
  return verdict;
}

}  // namespace effarchive
