#include "analysis/advice/history.h"

#include <algorithm>

namespace effarchive {
namespace {

// Where no step says which nodes held the peak, it is put on as few as the CPU time allows.
Number NodesOfPeak(const Job& job) {
  if (job.mem_peak_nodes > 0) return MinKnown(job.mem_peak_nodes, job.nodes);
  const Number worked = job.cpu_ms * job.nodes / (job.measured_core_s * 1000) + 1;
  return MinKnown(worked.Or(1), job.nodes);
}

Number NeededMemory(const Job& job) {
  if (job.nodes < 2) return job.mem_peak_bytes;
  // It did fit, however unevenly.
  const Number at_most = job.mem_peak_bytes ? std::max(job.mem_alloc_bytes, job.mem_peak_bytes) : Number();
  const Number spread = job.mem_peak_bytes / NodesOfPeak(job) * job.nodes;
  return job.mem_alloc_bytes ? MinKnown(spread, at_most) : spread;
}

}  // namespace

Real PastRun::BusyCores() const {
  return elapsed_s > 0 ? Divide(cpu_ms, 1000 * static_cast<double>(*elapsed_s)) : Real();
}

void WorkloadHistory::Add(const Job& job, const Share& /*share*/) {
  ++jobs;
  const bool shows_need =
      job.state == State::kCompleted || job.state == State::kTimeout || job.state == State::kOutOfMemory;
  if (!shows_need || !job.elapsed_s) return;
  // Each attempt had the whole time limit, and the last one did the work.
  const RunShare last = job.runs ? RunsOf(job).back() : OnlyRunOf(job);
  runs.push_back({.submit = job.submit.Or(job.start),
                  .id = job.id.number,
                  .index = job.id.index,
                  .shape = {job.scheduler, job.nodes, job.cpus, SharesGpu(job) ? 1 : job.gpus.IfPositive()},
                  .state = job.state,
                  .has_ranks = bool{job.task_balance_milli},
                  .elapsed_s = last.elapsed_s,
                  .time_limit_s = job.time_limit_s,
                  .cpu_ms = last.cpu_ms,
                  .mem_alloc_bytes = job.mem_alloc_bytes,
                  .mem_needed_bytes = NeededMemory(job)});
}

WorkloadHistory& WorkloadHistory::operator+=(const WorkloadHistory& other) {
  jobs += other.jobs;
  runs.insert(runs.end(), other.runs.begin(), other.runs.end());
  return *this;
}

FieldSet WorkloadHistory::Fields() {
  return kRunFields | FieldSet(&Job::id, &Job::submit, &Job::scheduler, &Job::state, &Job::nodes, &Job::cpus,
                               &Job::gpus, &Job::time_limit_s, &Job::measured_core_s, &Job::task_balance_milli,
                               &Job::mem_alloc_bytes, &Job::mem_peak_bytes, &Job::mem_peak_nodes, &Job::gpu_type);
}

void WorkloadHistory::KeepLatestShape() {
  if (runs.empty()) return;
  std::ranges::sort(runs);
  std::erase_if(runs, [latest = runs.back().shape](const PastRun& run) { return run.shape != latest; });
}

}  // namespace effarchive
