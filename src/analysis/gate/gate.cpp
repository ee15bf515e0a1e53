#include "analysis/gate/gate.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/gate/comparison.h"
#include "base/quantity.h"
#include "result/readable.h"

namespace effarchive {
namespace {

Check CheckStage(const std::string& name, const Compliance& stage, const Requirement& requirement) {
  Check check{name, requirement.text, Outcome::kPassed, "holds for " + Plural(stage.judged, "job")};
  if (!stage.failing.empty()) {
    check.outcome = Outcome::kRegressed;
    check.value = AsReal(stage.worst_value);
    check.worst_job = stage.failing.id();
    check.detail = fmt::format("fails for {} of {}; the worst job is {}, with {}", stage.failing.count(),
                               Plural(stage.judged, "job"), check.worst_job,
                               check.value ? ReadableNumber(requirement.condition.column->heading.unit, *check.value)
                                           : std::string(TextOf(stage.worst_value)));
  } else if (!stage.unmeasured.empty()) {
    check.outcome = Outcome::kCannotTell;
    check.detail = "not measured for " + stage.unmeasured.InWords();
  }
  return check;
}

// A check for each stage.
void CheckRequirement(const Footprint& run, std::size_t place, const Requirement& requirement,
                      std::vector<Check>& checks) {
  for (const auto& [name, stage] : run.stages) {
    if (stage.requirements[place].judged > 0)
      checks.push_back(CheckStage(name, stage.requirements[place], requirement));
  }
  if (run.total.requirements[place].judged == 0)
    checks.push_back({std::string(kWholeRun), requirement.text, Outcome::kCannotTell, "applies to no job"});
}

Check CheckMaximum(const Footprint& run, const Maximum& maximum) {
  const GateMetric& metric = kGateMetrics[maximum.metric];
  Check check{maximum.stage, fmt::format("max {}", metric.name), Outcome::kCannotTell};
  check.limit = maximum.value;
  const auto found = run.stages.find(maximum.stage);
  if (maximum.stage != kWholeRun && found == run.stages.end()) {
    check.detail = "the run has no job of this stage";
    return check;
  }
  const StageFootprint& stage = maximum.stage == kWholeRun ? run.total : found->second;
  const Measurement& measurement = stage.metrics[maximum.metric];
  check.value = measurement.value;
  check.worst_job = measurement.users.id();

  // What is missing could only add to the figure, so an excess is certain.
  const bool is_exceeded = measurement.value > maximum.value;
  check.detail = stage.Obstacle(maximum.metric);
  if (!measurement.value && check.detail.empty()) check.detail = "not measured";
  if (!is_exceeded && !check.detail.empty()) return check;

  check.outcome = is_exceeded ? Outcome::kRegressed : Outcome::kPassed;
  check.detail = fmt::format("{} is {} the maximum of {}", ReadableNumber(metric.unit, measurement.value.value_or(0)),
                             is_exceeded ? "over" : "within", ReadableNumber(metric.unit, maximum.value));
  if (is_exceeded && !check.worst_job.empty()) check.detail += "; the worst job is " + check.worst_job;
  AllowForUnseenJobs(measurement, check);
  return check;
}

}  // namespace

FootprintPlan Gate::Plan() const {
  FootprintPlan plan{naming, requirements};
  if (baseline || !requirements.empty()) return plan;
  std::set<std::string>& wanted = plan.wanted_stages.emplace();
  for (const Maximum& maximum : maximums) wanted.insert(maximum.stage);
  return plan;
}

Gate::Judgement Gate::Judge(const PipelineRun& run) const {
  const Footprint& footprint = run.footprint;
  std::string subject = fmt::format("{} in {}, from {}", Plural(footprint.total.jobs.count(), "job"),
                                    Plural(footprint.stage_count, "stage"), run.name);
  if (baseline) subject += ", against a baseline of " + Plural(std::ssize(baseline->runs), "run");
  const auto doubt = [](const std::string& detail) {
    return Check{std::string(kWholeRun), "run", Outcome::kCannotTell, detail};
  };
  if (footprint.total.jobs.empty()) return {{doubt("has no jobs; check the filters, and the export")}, subject};

  std::vector<Check> checks;
  for (const auto& [name, stage] : footprint.stages) {
    if (!stage.killed_jobs.empty()) {
      checks.push_back({.stage = name,
                        .subject = "memory",
                        .outcome = Outcome::kRegressed,
                        .detail = stage.killed_jobs.InWords() + " ran out of memory",
                        .worst_job = stage.killed_jobs.id()});
    }
    if (stage.killed_jobs.count() < stage.failed_jobs.count() + stage.unfinished_jobs.count())
      checks.push_back({name, "state", Outcome::kCannotTell, stage.Obstacle()});
  }
  if (run.has_cached_tasks)
    checks.push_back(doubt("has cached tasks, which were not measured; run it without -resume"));
  if (run.rejected_lines > 0)
    checks.push_back(doubt(fmt::format("has {} that could not be read", Plural(run.rejected_lines, "line"))));
  if (baseline) std::ranges::move(CompareWithBaseline(footprint, *baseline, floors), std::back_inserter(checks));
  for (std::size_t i = 0; i < requirements.size(); ++i) CheckRequirement(footprint, i, requirements[i], checks);
  for (const Maximum& maximum : maximums) checks.push_back(CheckMaximum(footprint, maximum));
  return {checks, subject};
}

}  // namespace effarchive
