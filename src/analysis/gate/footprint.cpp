#include "analysis/gate/footprint.h"

#include <fmt/format.h>

#include "base/quantity.h"
#include "base/strings.h"

namespace effarchive {
namespace {

// Twice the interval at which Slurm samples memory by default.
constexpr std::int64_t kSurelySampledSeconds = 60;

bool MayLack(const Job& job, const GateMetric& metric) {
  if (job.elapsed_s == 0 || metric.kind == GateMetric::Kind::kOptionalSum) return true;
  return metric.kind == GateMetric::Kind::kSampledPeak && job.elapsed_s && job.elapsed_s < kSurelySampledSeconds;
}

void AddToMeasurement(const Job& job, const GateMetric& metric, Measurement& measurement) {
  const Real value = metric.read(job);
  if (!value) {
    if (!MayLack(job, metric)) measurement.lacking_jobs.push_back(&job);
    return;
  }
  const double so_far = measurement.value.value_or(0);
  measurement.value = metric.kind == GateMetric::Kind::kSampledPeak ? std::max(so_far, *value) : so_far + *value;
  const Real worst = measurement.worst_job ? metric.read(*measurement.worst_job) : 0;
  if (value > worst && metric.kind != GateMetric::Kind::kJobCount) measurement.worst_job = &job;
}

void AddToStage(const Job& job, bool allows_failures, StageFootprint& stage) {
  stage.jobs.push_back(&job);
  if (IsLive(job.state) || job.state == State::kRequeued || job.state == State::kResizing ||
      job.state == State::kUnknown) {
    stage.unfinished_jobs.push_back(&job);
  } else if (job.state != State::kCompleted && !allows_failures) {
    stage.failed_jobs.push_back(&job);
  }
  for (std::size_t i = 0; i < kGateMetrics.size(); ++i) AddToMeasurement(job, kGateMetrics[i], stage.metrics[i]);
}

}  // namespace

std::string StageFootprint::Obstacle() const {
  if (!failed_jobs.empty()) return NameSomeJobs(failed_jobs) + " did not complete";
  return unfinished_jobs.empty() ? "" : NameSomeJobs(unfinished_jobs) + " had not ended";
}

std::string StageFootprint::Obstacle(std::size_t metric) const {
  const std::vector<const Job*>& lacking = metrics[metric].lacking_jobs;
  if (std::string obstacle = Obstacle(); !obstacle.empty() || lacking.empty()) return obstacle;
  return "not measured for " + NameSomeJobs(lacking);
}

Footprint MeasureFootprint(const PipelineRun& run, const std::string& stage_pattern) {
  const StageNamer stage_of = MakeStageNamer(stage_pattern);
  Footprint footprint;
  for (const Job& job : run.list->jobs) {
    AddToStage(job, run.allows_failures, footprint.stages[stage_of(job)]);
    AddToStage(job, run.allows_failures, footprint.total);
  }
  return footprint;
}

FieldSet FootprintFields() {
  return {&Job::id,     &Job::name,      &Job::output, &Job::state,         &Job::cpu_ms,
          &Job::core_s, &Job::elapsed_s, &Job::gpu_s,  &Job::mem_peak_bytes};
}

std::string NameSomeJobs(std::span<const Job* const> jobs) {
  const Job& first = *jobs.front();
  std::string example = first.id.ToString();
  if (first.state == State::kUnknown) example += ", of unknown state";
  if (first.state != State::kUnknown && first.state != State::kCompleted)
    example.append(" ").append(StateName(first.state));
  return fmt::format("{} ({}{})", Plural(std::ssize(jobs), "job"), example, jobs.size() > 1 ? ", ..." : "");
}

}  // namespace effarchive
