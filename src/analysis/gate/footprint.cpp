#include "analysis/gate/footprint.h"

#include <fmt/format.h>
#include <set>

#include "base/quantity.h"
#include "base/strings.h"
#include "query/group/grouping.h"

namespace effarchive {
namespace {

// Twice the interval at which Slurm samples memory by default.
constexpr std::int64_t kSurelySampledSeconds = 60;

bool MayLack(const Job& job, const GateMetric& metric) {
  if (job.elapsed_s == 0 || metric.kind == GateMetric::Kind::kOptionalSum) return true;
  if (metric.kind == GateMetric::Kind::kRequest || metric.kind == GateMetric::Kind::kTraffic) return true;
  // A workflow's record need not have a request, and has no sample of a task that was over at once.
  if (job.scheduler == Scheduler::kWorkflow && (metric.unit == Unit::kHours || job.elapsed_s <= 1)) return true;
  return metric.kind == GateMetric::Kind::kSampledPeak && job.elapsed_s && job.elapsed_s < kSurelySampledSeconds;
}

bool HasUnmeasuredAttempt(const Job& job) {
  return job.runs &&
         std::ranges::any_of(RunsOf(job), [](const RunShare& run) { return run.elapsed_s > 0 && !run.cpu_ms; });
}

// Every metric is a whole number of these: milliseconds, in seconds and in hours alike.
constexpr double kPartsOfUnit = 1000.0 * kHour;

void SetValue(const GateMetric& metric, Measurement& measurement) {
  measurement.value = measurement.exact.In(kPartsOfUnit);
  if (metric.IsLargest() && !measurement.users.empty()) measurement.value = measurement.users.score();
}

void AddToMeasurement(const Job& job, const GateMetric& metric, Measurement& measurement) {
  const Real value = metric.read(job);
  const bool is_of_usage = metric.kind == GateMetric::Kind::kSampledPeak || metric.name == "cpu_s";
  if (is_of_usage && (value ? HasUnmeasuredAttempt(job) : job.elapsed_s > 0)) measurement.unseen_jobs.Add(job);
  if (!value) {
    if (!MayLack(job, metric)) measurement.lacking_jobs.Add(job);
    return;
  }
  measurement.exact += Sum::Of(static_cast<__int128>(std::round(*value * kPartsOfUnit)));
  if (value > 0 && metric.kind != GateMetric::Kind::kJobCount) measurement.users.Add(job, *value);
}

void AddToCompliance(const Job& job, const Requirement& requirement, Compliance& compliance) {
  const JobColumn& column = *requirement.condition.column;
  if (IsLive(job.state) || (column.heading.name.starts_with("gpu_") && job.gpus == 0)) return;
  ++compliance.judged;
  if (requirement.condition.holds(job)) return;
  const Cell value = column.read(job);
  const double sign = Contains(requirement.text, ">") ? -1 : 1;
  if (!IsKnown(value)) {
    compliance.unmeasured.Add(job);
  } else if (compliance.failing.Add(job, sign * AsReal(value).value_or(0))) {
    compliance.worst_value = value;
  }
}

// Snakemake's benchmarks do not name the scheduler's jobs that they ran as. Where a stage has both, the jobs count.
Filter WithoutTasksSeenTwice(const JobSource& source, Filter filter, const GroupKey& stage) {
  const auto stages_of = [&](const Filter& some) {
    std::set<Cell> names;
    for (const auto& [key, jobs] : GroupJobs<Tally>(source, some, {&stage}, {})) names.insert(key.front());
    return names;
  };
  const auto is_task = [](const Job& job) { return job.scheduler == Scheduler::kWorkflow; };
  Filter tasks = filter, jobs = filter;
  tasks.Require(&Job::scheduler, is_task);
  const std::set<Cell> of_tasks = stages_of(tasks);
  if (of_tasks.empty()) return filter;
  jobs.Require(stage.column.needs,
               [&](const Job& job) { return !is_task(job) && of_tasks.contains(stage.column.read(job)); });
  filter.Require(stage.column.needs, [&stage, is_task, twice = stages_of(jobs)](const Job& job) {
    return !is_task(job) || !twice.contains(stage.column.read(job));
  });
  return filter;
}

}  // namespace

bool SomeJobs::IsBeatenBy(const Rank& other) const {
  return empty() || (std::get<0>(other) != score() ? std::get<0>(other) > score() : other < rank_);
}

bool SomeJobs::Add(const Job& job, double score) {
  const Rank rank{score, job.id.number, job.id.form, job.id.index, job.submit};
  const bool stands_for_all = IsBeatenBy(rank);
  ++count_;
  if (stands_for_all)
    std::tie(rank_, id_, state_) = std::tuple(
        rank, job.scheduler == Scheduler::kWorkflow && job.name ? job.name.str() : job.id.ToString(), job.state);
  return stands_for_all;
}

bool SomeJobs::Add(const SomeJobs& other) {
  const bool stands_for_all = !other.empty() && IsBeatenBy(other.rank_);
  count_ += other.count_;
  if (stands_for_all) std::tie(rank_, id_, state_) = std::tie(other.rank_, other.id_, other.state_);
  return stands_for_all;
}

std::string SomeJobs::InWords() const {
  std::string example = id_;
  if (state_ == State::kUnknown) example += ", of unknown state";
  if (state_ != State::kUnknown && state_ != State::kCompleted) example.append(" ").append(StateName(state_));
  return fmt::format("{} ({}{})", Plural(count_, "job"), example, count_ > 1 ? ", ..." : "");
}

void StageFootprint::Add(const Job& job, const Share& /*share*/) {
  jobs.Add(job);
  if (IsLive(job.state) || job.state == State::kRequeued || job.state == State::kResizing ||
      job.state == State::kUnknown) {
    unfinished_jobs.Add(job);
  } else if (job.state != State::kCompleted && !plan->allows_failures) {
    failed_jobs.Add(job);
    if (WasKilledForMemory(job)) killed_jobs.Add(job);
  }
  std::uint64_t mark = job.name.hash();
  for (const Number figure : {job.id.number, job.id.index, job.submit, job.elapsed_s, job.cpu_ms, job.mem_peak_bytes})
    mark = MixHashes(mark, *figure);
  fingerprint += mark;
  last_end = std::max(last_end, job.end);
  for (std::size_t i = 0; i < kGateMetrics.size(); ++i) AddToMeasurement(job, kGateMetrics[i], metrics[i]);
  for (std::size_t i = 0; i < requirements.size(); ++i) AddToCompliance(job, plan->requirements[i], requirements[i]);
}

void StageFootprint::operator+=(const StageFootprint& other) {
  jobs.Add(other.jobs);
  unfinished_jobs.Add(other.unfinished_jobs);
  failed_jobs.Add(other.failed_jobs);
  killed_jobs.Add(other.killed_jobs);
  fingerprint += other.fingerprint;
  last_end = std::max(last_end, other.last_end);
  for (std::size_t i = 0; i < kGateMetrics.size(); ++i) {
    metrics[i].exact += other.metrics[i].exact;
    metrics[i].users.Add(other.metrics[i].users);
    metrics[i].lacking_jobs.Add(other.metrics[i].lacking_jobs);
    metrics[i].unseen_jobs.Add(other.metrics[i].unseen_jobs);
  }
  for (std::size_t i = 0; i < requirements.size(); ++i) {
    const Compliance& theirs = other.requirements[i];
    requirements[i].judged += theirs.judged;
    requirements[i].unmeasured.Add(theirs.unmeasured);
    if (requirements[i].failing.Add(theirs.failing)) requirements[i].worst_value = theirs.worst_value;
  }
}

std::string StageFootprint::Obstacle() const {
  if (!failed_jobs.empty()) return failed_jobs.InWords() + " did not complete";
  return unfinished_jobs.empty() ? "" : unfinished_jobs.InWords() + " had not ended";
}

std::string StageFootprint::Obstacle(std::size_t metric) const {
  const SomeJobs& lacking = metrics[metric].lacking_jobs;
  if (std::string obstacle = Obstacle(); !obstacle.empty() || lacking.empty()) return obstacle;
  return "not measured for " + lacking.InWords();
}

Footprint MeasureFootprint(const JobSource& source, const Filter& filter, const FootprintPlan& plan) {
  const GroupKey stage_key = StageKey(plan.naming);
  FieldSet fields = kGateFields | FieldSet(&Job::id, &Job::submit, &Job::gpus);
  for (const Requirement& requirement : plan.requirements) fields |= requirement.condition.column->needs;
  const StageFootprint empty{.plan = &plan, .requirements = std::vector<Compliance>(plan.requirements.size())};
  // Jobs count whole, whatever share of them is in the filter's window.
  Grouping stages(source, {{&stage_key}, {}, fields}, empty);
  source.Feed(WithoutTasksSeenTwice(source, filter, stage_key), {&stages});

  Footprint footprint{.total = empty};
  const auto finish = [](StageFootprint& stage) {
    stage.plan = nullptr;
    for (std::size_t i = 0; i < kGateMetrics.size(); ++i) SetValue(kGateMetrics[i], stage.metrics[i]);
  };
  std::mutex mutex;
  stages.ForEach([&](GroupId&& id, StageFootprint&& stage) {
    const std::string name(IsKnown(id.cells.front()) ? TextOf(id.cells.front()) : "(no name)");
    const std::lock_guard lock(mutex);
    ++footprint.stage_count;
    footprint.total += stage;
    if (!plan.wanted_stages || plan.wanted_stages->contains(name) || !stage.Obstacle().empty())
      finish(footprint.stages[name] = std::move(stage));
  });
  finish(footprint.total);
  return footprint;
}

}  // namespace effarchive
