#include "analysis/verdict/evidence.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "model/node_usage.h"

namespace effarchive {
namespace {

// Accounting has no mark for these. The names are those that srun, salloc and the usual portals give.
bool LooksInteractive(const Job& job) {
  constexpr auto kShells = std::to_array<std::string_view>({"bash", "sh", "zsh", "csh", "tcsh", "fish", "salloc"});
  constexpr auto kWords = std::to_array<std::string_view>(
      {"interactive", "jupyter", "rstudio", "vscode", "code-server", "desktop", "sys/dashboard", "sys-dashboard"});
  const std::string name = Lowercase(job.name.view());
  return std::ranges::count(kShells, name) > 0 || Contains(job.partition.view(), "interactive") ||
         std::ranges::any_of(kWords, [&](std::string_view word) { return Contains(name, word); });
}

// Ranks that were started over ssh are not in the CPU time. The nodes' load shows them, and where only the number of
// idle nodes is known, the others are taken to have worked like the first.
void AddCpuUse(const Job& job, const Peers& peers, Evidence& evidence) {
  const bool is_partly_seen = ShowsWorkOfOneNode(job);
  evidence.idle_nodes = OrNan(is_partly_seen && !job.idle_nodes ? peers.IdleNodesOfLikeRuns(job) : job.idle_nodes);
  evidence.load_percent = OrNan(Percent(job.avg_node_load_milli * job.nodes, job.cpus * kMilli));
  double percent = OrNan(CpuEfficiency(job));
  if (job.nodes > 1 && !job.task_balance_milli) {
    const double unseen = std::isnan(evidence.load_percent) && is_partly_seen
                              ? percent * (evidence.nodes - evidence.idle_nodes)
                              : evidence.load_percent;
    if (std::min(unseen, 100.0) > percent) percent = std::min(unseen, 100.0);
  }
  // Where the script only waits for work that it started over ssh, no node's work is seen.
  const bool is_unseen = job.nodes > 1 && !job.tasks && evidence.cpus * percent / 100 < kNextToNoCores &&
                         std::isnan(evidence.load_percent);
  evidence.is_doubtful = (is_partly_seen || is_unseen) && std::isnan(evidence.idle_nodes);
  evidence.counted_cpu_eff = percent;
  evidence.cpu_eff = evidence.is_doubtful ? NAN : percent;
  evidence.busy_cores = evidence.cpus * evidence.cpu_eff / 100;
}

double CountIdleGpus(const Job& job, double use, double idle_percent) {
  double measured = 0, idle = 0;
  for (const NodeUsage& node : DecodeNodeUsage(job.node_usage)) {
    for (const GpuUsage& gpu : node.gpus) {
      measured += bool{gpu.eff_milli};
      idle += OrNan(gpu.eff_milli, kMilli) < idle_percent;
    }
  }
  if (measured > 0) return idle;
  if (use < idle_percent) return OrNan(job.gpus);
  return use >= idle_percent && job.gpus == 1 ? 0 : NAN;
}

void AddGpuUse(const Job& job, double idle_gpu_eff, Evidence& evidence) {
  evidence.gpu_eff = OrNan(job.gpu_eff_milli, kMilli);
  evidence.gpu_use = evidence.is_gpu_job ? OrNan(job.gpu_eff_milli.Or(job.gpu_peak_milli), kMilli) : NAN;
  // No GPU works without a program that feeds it.
  if (evidence.is_gpu_job && std::isnan(evidence.gpu_use) && evidence.DidNothing()) evidence.gpu_use = 0;
  evidence.idle_gpus = job.gpus > 0 ? CountIdleGpus(job, evidence.gpu_use, idle_gpu_eff) : 0;
  evidence.gpu_mem_eff = SharesGpu(job) ? NAN : OrNan(job.gpu_mem_eff_milli, kMilli);
}

void AddMemoryUse(const Job& job, Evidence& evidence) {
  const double alloc = evidence.mem_alloc_bytes = OrNan(job.mem_alloc_bytes);
  const Number need = MemoryNeedOf(job);
  evidence.mem_eff = OrNan(OrPrinted(Percent(need, job.mem_alloc_bytes), job.printed_mem_eff_milli));
  evidence.mem_need_bytes = need ? OrNan(need) : alloc * evidence.mem_eff / 100;
  evidence.fullest_node_mem_eff = evidence.mem_eff * (job.nodes > 1 ? evidence.nodes / OrNan(NodesOfPeak(job)) : 1);
  evidence.is_killed_for_memory = WasKilledForMemory(job);
}

void AddHeldAndNeeded(const Worth& worth, Evidence& job) {
  job.held = worth.Held(job.nodes, job.cpus, job.mem_alloc_bytes, job.gpus);
  job.node_share_of_gpus = job.gpus * worth.cpus_per_gpu;
  job.fills_its_nodes = job.cpus >= job.nodes * worth.node_cpus;
  // One busy thread occupies its core.
  const double cpus = job.cpus * job.counted_cpu_eff / 100 * worth.threads_per_core;
  // The peak of a job that was killed for it is only a lower bound.
  double memory =
      job.is_killed_for_memory && job.held.memory > 0 ? job.held.memory : job.mem_need_bytes / worth.bytes_per_cpu;
  if (std::isnan(memory) && job.DidNothing()) memory = 0;
  if (std::isnan(memory) && job.held.memory <= cpus) memory = job.held.memory;  // However much of it was used.
  job.needed = {cpus, memory, job.is_gpu_job ? job.held.gpus * job.gpu_use / 100 : 0};

  const auto with_memory = [&](double cores) {
    return job.cpu_eff >= 0 ? 100 * std::fmax(cpus, cores) / job.cpus : NAN;
  };
  job.needed_percent = with_memory(memory);
  job.asked_percent = with_memory(std::min(memory * kMemoryMargin, std::max(memory, job.held.memory)));
}

}  // namespace

Number MemoryNeedOf(const Job& job) {
  const Number at_most = std::max(job.mem_alloc_bytes, job.mem_peak_bytes);
  return job.mem_alloc_bytes && job.mem_need_bytes > at_most ? at_most : job.mem_need_bytes;
}

Number NodesOfPeak(const Job& job) {
  if (job.mem_peak_nodes > 0) return MinKnown(job.mem_peak_nodes, job.nodes);
  const Number worked = job.cpu_ms * job.nodes / (job.measured_core_s * 1000) + 1;
  return MinKnown(worked.Or(1), job.nodes);
}

Evidence EvidenceOf(const Job& job, const Worth& worth, const Peers& peers, double idle_gpu_eff) {
  const ArrayNorm array = peers.ArrayOf(job);
  Evidence evidence{
      .state = job.state,
      .is_gpu_job = IsGpuJob(job),
      .elapsed_s = OrNan(job.elapsed_s),
      .allowed_s = OrNan(AllowedSeconds(job)),
      .time_limit_s = OrNan(job.time_limit_s),
      .time_eff = OrNan(TimeEfficiency(job)),
      .nodes = OrNan(job.nodes),
      .cpus = OrNan(job.cpus),
      .core_hours = OrNan(job.core_s, kHour),
      // The kernel's share of a start-up says nothing.
      .system_percent = job.cpu_ms >= 30'000 ? OrNan(Percent(job.system_cpu_ms, job.cpu_ms)) : NAN,
      .balance_percent = OrNan(job.task_balance_milli, kMilli),
      .io_bytes_per_s = OrNan(SumKnown(job.disk_read_bytes, job.disk_write_bytes) / job.elapsed_s / job.nodes.Or(1)),
      .gpus = OrNan(job.gpus),
      .array_tasks = OrNan(array.completed_tasks, 1),
      .array_median_s = OrNan(array.median_elapsed_s),
      .failures_in_a_row = OrNan(peers.FailuresInARow(job), 1),
  };
  AddCpuUse(job, peers, evidence);
  AddGpuUse(job, idle_gpu_eff, evidence);
  AddMemoryUse(job, evidence);
  AddHeldAndNeeded(worth, evidence);
  const bool did_little = evidence.is_gpu_job && std::isnan(evidence.gpu_use)
                              ? evidence.busy_cores < 0.05
                              : evidence.busy_cores < 0.5 && !(evidence.gpu_use >= 25);
  evidence.is_session = did_little && LooksInteractive(job);
  evidence.sat_idle = evidence.is_session || evidence.DidNothing();
  return evidence;
}

FieldSet EvidenceFields() {
  const FieldSet time{&Job::elapsed_s, &Job::limits_of_runs_s, &Job::time_limit_s, &Job::printed_time_eff_milli};
  const FieldSet held{&Job::partition, &Job::nodes, &Job::cpus, &Job::gpus, &Job::core_s, &Job::measured_core_s};
  const FieldSet cpu{&Job::cpu_ms, &Job::system_cpu_ms, &Job::tasks, &Job::printed_cpu_eff_milli};
  const FieldSet memory{&Job::mem_alloc_bytes, &Job::mem_peak_bytes, &Job::mem_need_bytes, &Job::printed_mem_eff_milli};
  const FieldSet gpu{&Job::gpu_type, &Job::gpu_eff_milli, &Job::gpu_mem_eff_milli, &Job::gpu_peak_milli};
  const FieldSet node{&Job::avg_node_load_milli, &Job::idle_nodes};
  const FieldSet disk{&Job::disk_read_bytes, &Job::disk_write_bytes};
  return time | held | cpu | memory | gpu | node | disk | kOneNodeFields | Peers::kFields;
}

}  // namespace effarchive
