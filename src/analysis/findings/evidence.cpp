#include "analysis/findings/evidence.h"

#include <limits>

#include "model/node_usage.h"

namespace effarchive {
namespace {

constexpr double kNoEvidence = std::numeric_limits<double>::quiet_NaN();

// Ranks that were started over ssh are not in the CPU time. The nodes' load shows them, if it was measured.
double CpuPercent(const Job& job, double load_percent) {
  const bool has_counted_ranks = bool{job.task_balance_milli};
  if (IsDoubtful(job) && !has_counted_ranks) return kNoEvidence;
  const double counted = OrNan(CpuEfficiency(job));
  const double loaded = std::min(load_percent, 100.0);
  return job.nodes > 1 && !has_counted_ranks && loaded > counted ? loaded : counted;
}

double CountIdleGpus(const Job& job, double idle_percent) {
  double measured = 0, idle = 0;
  for (const NodeUsage& node : DecodeNodeUsage(job.node_usage)) {
    for (const GpuUsage& gpu : node.gpus) {
      measured += bool{gpu.eff_milli};
      idle += OrNan(gpu.eff_milli, kMilli) < idle_percent;
    }
  }
  if (measured > 0) return idle;
  // The average is below the peak, so a low peak is proof too.
  return OrNan(job.gpu_eff_milli.Or(job.gpu_peak_milli), kMilli) < idle_percent ? OrNan(job.gpus) : kNoEvidence;
}

}  // namespace

Evidence EvidenceOf(const Job& job, const Peers& peers, double min_elapsed_s, double idle_gpu_eff) {
  const double elapsed_s = OrNan(job.elapsed_s);
  const auto measured = [&](double figure) { return elapsed_s >= min_elapsed_s ? figure : kNoEvidence; };
  const double load_percent = measured(OrNan(Percent(job.avg_node_load_milli * job.nodes, job.cpus * kMilli)));
  const double cpu_eff = measured(CpuPercent(job, load_percent));
  const double reclaimable_percent = OrNan(Percent(job.reclaimable_core_s, job.measured_core_s.Or(job.core_s)));
  const double io_bytes = OrNan(SumKnown(job.disk_read_bytes, job.disk_write_bytes));
  const bool has_system_time = OrNan(job.cpu_ms, 1000) >= min_elapsed_s / 2;
  const ArrayNorm array = peers.ArrayOf(job);
  return {
      .state = job.state,
      .is_gpu_job = IsGpuJob(job),
      .elapsed_s = elapsed_s,
      .time_limit_s = OrNan(job.time_limit_s),
      // The run times of several attempts add up, while the limit is each one's.
      .time_eff = job.attempts > 1 ? kNoEvidence : measured(OrNan(TimeEfficiency(job))),
      .nodes = OrNan(job.nodes),
      .cpus = OrNan(job.cpus),
      .core_hours = OrNan(job.core_s, kHour),
      .busy_cores = OrNan(job.cpus) * cpu_eff / 100,
      .cpu_eff = cpu_eff,
      .load_percent = load_percent,
      .needed_percent = 100 - reclaimable_percent > cpu_eff ? 100 - reclaimable_percent : cpu_eff,
      .system_percent = has_system_time ? measured(OrNan(Percent(job.system_cpu_ms, job.cpu_ms))) : kNoEvidence,
      .balance_percent = measured(OrNan(job.task_balance_milli, kMilli)),
      .idle_nodes = measured(OrNan(job.idle_nodes)),
      .io_bytes_per_s = measured(io_bytes / elapsed_s / OrNan(job.nodes.Or(1))),
      .mem_alloc_bytes = OrNan(job.mem_alloc_bytes),
      .mem_peak_bytes = measured(OrNan(job.mem_alloc_bytes) * OrNan(MemoryEfficiency(job)) / 100),
      .mem_eff = measured(OrNan(MemoryEfficiency(job))),
      .gpus = OrNan(job.gpus),
      .idle_gpus = job.gpus == 0 || SharesGpu(job) ? 0 : measured(CountIdleGpus(job, idle_gpu_eff)),
      .gpu_eff = measured(OrNan(job.gpu_eff_milli, kMilli)),
      .gpu_mem_eff = SharesGpu(job) ? kNoEvidence : measured(OrNan(job.gpu_mem_eff_milli, kMilli)),
      .array_tasks = OrNan(array.completed_tasks, 1),
      .array_median_s = OrNan(array.median_elapsed_s),
      .failures_in_a_row = OrNan(peers.FailuresInARow(job), 1),
  };
}

FieldSet EvidenceFields() {
  const FieldSet time{&Job::start, &Job::attempts, &Job::elapsed_s, &Job::time_limit_s, &Job::printed_time_eff_milli};
  const FieldSet held{&Job::nodes, &Job::cpus, &Job::gpus, &Job::core_s, &Job::measured_core_s};
  const FieldSet cpu{&Job::cpu_ms, &Job::system_cpu_ms, &Job::task_balance_milli, &Job::printed_cpu_eff_milli,
                     &Job::reclaimable_core_s};
  const FieldSet memory{&Job::mem_alloc_bytes, &Job::mem_peak_bytes, &Job::printed_mem_eff_milli};
  const FieldSet gpu{&Job::gpu_type, &Job::gpu_eff_milli, &Job::gpu_mem_eff_milli, &Job::gpu_peak_milli};
  const FieldSet node{&Job::node_usage, &Job::avg_node_load_milli, &Job::idle_nodes};
  const FieldSet disk{&Job::disk_read_bytes, &Job::disk_write_bytes};
  return time | held | cpu | memory | gpu | node | disk | Peers::Fields();
}

}  // namespace effarchive
