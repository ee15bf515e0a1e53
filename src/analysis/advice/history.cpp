#include "analysis/advice/history.h"

#include <algorithm>
#include <cmath>

#include "base/strings.h"

namespace effarchive {
namespace {

Number WholeOrUnknown(double count) { return std::isnan(count) ? Number() : std::llround(count); }

// Under --mem, each step takes all of a node's memory, so steps that ran side by side had it by the CPU.
bool AsksForMemoryPerCpu(const Job& job) {
  const bool has_steps_side_by_side = job.narrow_step_bytes && job.mem_need_bytes * 2 > job.mem_peak_bytes * 3;
  return job.cpus > 0 && job.is_memory_per_cpu.Or(has_steps_side_by_side && job.tasks > 1) == 1;
}

// Ranks that each work a little need each other, and so do steps that run side by side. Where no step says how evenly
// they worked, only next to no use tells.
bool HasIdleTasks(const Job& job, const Evidence& seen) {
  if (!job.tasks || job.narrow_step_bytes) return false;
  return job.task_balance_milli ? seen.balance_percent < 50
                                : seen.busy_cores >= 0.7 && seen.busy_cores < OrNan(job.tasks) / 10;
}

PastRun PastRunOf(const Job& job, const Verdict& verdict, const Site& site) {
  const Evidence& seen = verdict.evidence;
  const Number nodes = job.nodes.IfPositive().Or(1);
  const Number working_nodes = WholeOrUnknown(seen.nodes - seen.idle_nodes);
  const Number working_gpus = job.gpus > 0 ? WholeOrUnknown(seen.gpus - seen.idle_gpus) : Number();
  const Number last_s = job.runs ? RunsOf(job).back().elapsed_s : job.elapsed_s;
  const bool all_nodes_worked = seen.balance_percent >= 50 && job.mem_peak_nodes >= nodes;
  const auto fewest_of = [](double count, double percent) { return WholeOrUnknown(std::ceil(count * percent / 102)); };
  return {.submit = job.submit.Or(job.start),
          .id = job.id.number,
          .index = job.id.index,
          .partition = &site.PartitionOf(job),
          .scheduler = job.scheduler,
          .is_complete = seen.IsComplete() || (seen.is_session && !seen.is_killed_for_memory),
          .ran_out_of_memory = seen.is_killed_for_memory || OrNan(job.mem_peak_bytes) >= seen.mem_alloc_bytes,
          .ran_out_of_time = job.state == State::kTimeout && !seen.sat_idle,
          .has_cpu_time = seen.counted_cpu_eff >= 0 || (!job.cpus && job.cpu_ms),
          .sat_idle = seen.sat_idle,
          .is_doubtful = seen.is_doubtful,
          .has_idle_tasks = HasIdleTasks(job, seen),
          .request = {nodes, job.tasks ? MinKnown(job.tasks, job.cpus) : Number(), job.cpus.IfPositive(),
                      job.gpus.IfPositive(), job.mem_alloc_bytes.IfPositive(), job.time_limit_s.IfPositive(),
                      AsksForMemoryPerCpu(job)},
          .signs = verdict.signs,
          .findings = verdict.findings,
          .elapsed_s = last_s,
          .mem_need_bytes = MemoryNeedOf(job).IfPositive(),
          .nodes_of_peak = NodesOfPeak(job).IfPositive().Or(1),
          .narrow_step_bytes = job.narrow_step_bytes,
          .working_nodes = working_nodes,
          .working_gpus = working_gpus,
          .least_nodes = working_nodes.Or(all_nodes_worked ? nodes : fewest_of(seen.nodes, seen.cpu_eff)),
          .least_gpus = working_gpus.Or(fewest_of(seen.gpus, seen.gpu_use)),
          .busy_cores = !job.cpus && last_s > 0                   ? Divide(job.cpu_ms, 1000 * OrNan(last_s))
                        : seen.busy_cores >= 0 && !SharesGpu(job) ? Real(seen.busy_cores)
                                                                  : std::nullopt};
}

constexpr double kCpusOfSmallNode = 32;
// More would tell nothing new, and an array can have millions.
constexpr std::size_t kMostRuns = 10'000;

void KeepLatest(std::vector<PastRun>& runs) {
  if (runs.size() <= kMostRuns) return;
  std::ranges::nth_element(runs, runs.begin() + kMostRuns, std::greater(), &PastRun::Order);
  runs.resize(kMostRuns);
}

}  // namespace

PresentRun PresentRunOf(const Job& job, const Verdict& verdict, const Site& site) {
  return {PastRunOf(job, verdict, site),
          verdict.worth,
          Contains(job.gpu_type.view(), "+") ? "" : job.gpu_type.str(),
          job.request_names.str(),
          verdict.acceptance,
          bool{job.is_memory_per_cpu},
          job.nodes || !(OrNan(job.cpus) > std::fmin(verdict.worth.node_cpus, kCpusOfSmallNode))};
}

void WorkloadHistory::Add(const Job& job, const Share& /*share*/) {
  ++jobs;
  if (IsLive(job.state) || job.elapsed_s <= 0) return;
  const Verdict verdict = judge->VerdictOn(job);
  const PastRun run = PastRunOf(job, verdict, judge->site());
  // A job that hung, or whose work was not seen, shows nothing of what it needs.
  const bool shows_no_use = run.sat_idle && !verdict.evidence.is_session && !run.ran_out_of_memory;
  jobs_without_use += shows_no_use;
  if (shows_no_use || !(run.is_complete || run.ran_out_of_memory || run.ran_out_of_time)) return;
  if (runs.empty() || run.Order() > latest.Order()) latest = PresentRunOf(job, verdict, judge->site());
  runs.push_back(run);
  if (runs.size() >= 3 * kMostRuns / 2) KeepLatest(runs);
}

WorkloadHistory& WorkloadHistory::operator+=(const WorkloadHistory& other) {
  jobs += other.jobs;
  jobs_without_use += other.jobs_without_use;
  if (!other.runs.empty() && (runs.empty() || other.latest.Order() > latest.Order())) latest = other.latest;
  runs.insert(runs.end(), other.runs.begin(), other.runs.end());
  KeepLatest(runs);
  return *this;
}

FieldSet WorkloadHistory::Fields() {
  return Judge::Fields() |
         FieldSet(&Job::scheduler, &Job::narrow_step_bytes, &Job::is_memory_per_cpu, &Job::request_names);
}

void WorkloadHistory::KeepLatestShape() {
  KeepLatest(runs);
  std::erase_if(runs, [&](const PastRun& run) { return !run.HasShapeOf(latest); });
  std::ranges::sort(runs, {}, &PastRun::Order);
  // Only memory that is asked for by the CPU is the same on any number of nodes.
  const Request& request = latest.request;
  const auto shows_form = [&](const PastRun& run) {
    return run.request.nodes != request.nodes && run.request.mem_bytes == request.mem_bytes;
  };
  if (latest.is_memory_form_known || !request.mem_bytes || !request.cpus || std::ranges::none_of(runs, shows_form))
    return;
  latest.is_memory_form_known = latest.request.is_memory_per_cpu = true;
  for (PastRun& run : runs) run.request.is_memory_per_cpu = true;
}

}  // namespace effarchive
