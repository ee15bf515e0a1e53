#include "analysis/gate/gate.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/gate/comparison.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "result/readable.h"

namespace effarchive {
namespace {

std::string DescribeBreach(std::span<const Job* const> failing, const Requirement& requirement, Check& check) {
  const JobColumn& column = *requirement.condition.column;
  const double sign = Contains(requirement.text, ">") ? -1 : 1;
  const Job& worst =
      *std::ranges::max(failing, {}, [&](const Job* job) { return sign * AsReal(column.read(*job)).value_or(0); });
  const Cell cell = column.read(worst);
  check.value = AsReal(cell);
  check.worst_job = worst.id.ToString();
  return fmt::format("the worst job is {}, with {}", check.worst_job,
                     check.value ? ReadableNumber(column.heading.unit, *check.value) : std::string(TextOf(cell)));
}

std::optional<Check> CheckStage(const std::string& name, const StageFootprint& stage, const Requirement& requirement) {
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

  Check check{name, requirement.text, Outcome::kPassed, "holds for " + Plural(judged, "job")};
  if (!failing.empty()) {
    check.outcome = Outcome::kRegressed;
    const std::string breach = DescribeBreach(failing, requirement, check);
    check.detail = fmt::format("fails for {} of {}; {}", failing.size(), Plural(judged, "job"), breach);
  } else if (!unmeasured.empty()) {
    check.outcome = Outcome::kCannotTell;
    check.detail = "not measured for " + NameSomeJobs(unmeasured);
  }
  return check;
}

// A check for each stage. A requirement about GPUs leaves out the jobs that have none.
void CheckRequirement(const Footprint& run, const Requirement& requirement, std::vector<Check>& checks) {
  const std::size_t before = checks.size();
  for (const auto& [name, stage] : run.stages) {
    if (auto check = CheckStage(name, stage, requirement)) checks.push_back(std::move(*check));
  }
  if (checks.size() == before)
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
  if (measurement.worst_job) check.worst_job = measurement.worst_job->id.ToString();

  // What is missing could only add to the figure, so an excess is certain.
  const bool is_exceeded = measurement.value > maximum.value;
  check.detail = stage.Obstacle(maximum.metric);
  if (!measurement.value && check.detail.empty()) check.detail = "not measured";
  if (!is_exceeded && !check.detail.empty()) return check;

  check.outcome = is_exceeded ? Outcome::kRegressed : Outcome::kPassed;
  check.detail = fmt::format("{} is {} the maximum of {}", ReadableNumber(metric.unit, measurement.value.value_or(0)),
                             is_exceeded ? "over" : "within", ReadableNumber(metric.unit, maximum.value));
  if (is_exceeded && measurement.worst_job) check.detail += "; the worst job is " + check.worst_job;
  return check;
}

}  // namespace

FieldSet Gate::Fields() const {
  FieldSet fields = FootprintFields() | &Job::gpus;
  for (const Requirement& requirement : requirements) fields |= requirement.condition.column->needs;
  return fields;
}

Gate::Judgement Gate::Judge(const PipelineRun& run) const {
  const Footprint footprint = MeasureFootprint(run, stage_pattern);
  std::string subject = fmt::format("{} in {}, from {}", Plural(std::ssize(run.list->jobs), "job"),
                                    Plural(std::ssize(footprint.stages), "stage"), run.name);
  if (baseline) subject += ", against a baseline of " + Plural(static_cast<std::int64_t>(baseline->runs), "run");
  const auto doubt = [](const std::string& detail) {
    return Check{std::string(kWholeRun), "run", Outcome::kCannotTell, detail};
  };
  if (run.list->jobs.empty()) return {{doubt("has no jobs; check the filters, and the export")}, subject};

  std::vector<Check> checks;
  for (const auto& [name, stage] : footprint.stages) {
    if (!stage.Obstacle().empty()) checks.push_back({name, "state", Outcome::kCannotTell, stage.Obstacle()});
  }
  if (run.rejected_lines > 0)
    checks.push_back(doubt(fmt::format("has {} that could not be read", Plural(run.rejected_lines, "line"))));
  if (baseline) std::ranges::move(CompareWithBaseline(footprint, *baseline, floors), std::back_inserter(checks));
  for (const Requirement& requirement : requirements) CheckRequirement(footprint, requirement, checks);
  for (const Maximum& maximum : maximums) checks.push_back(CheckMaximum(footprint, maximum));
  return {checks, subject};
}

}  // namespace effarchive
