#include "analysis/verdict/reclaimable.h"

#include <algorithm>
#include <cmath>

namespace effarchive {
namespace {

// Each of these is the percentage of the job's CPUs that one resource accounts for.

Real NeededByCpus(const Job& job, const PartitionProfile& partition) {
  Real used = CpuEfficiency(job);
  // Ranks that were started over ssh show only in the nodes' load.
  if (used && job.nodes > 1) used = std::max(used, Percent(job.avg_node_load_milli * job.nodes, job.cpus * kMilli));
  // One busy thread occupies its core.
  return used ? Real(*used * static_cast<double>(*partition.threads_per_core.Or(1))) : std::nullopt;
}

Real NeededByMemory(const Job& job, const PartitionProfile& partition, double needed_otherwise) {
  const Number share_of_cpus = job.cpus * partition.mem_per_cpu_bytes;
  const Real if_all_used = Percent(job.mem_alloc_bytes, share_of_cpus);
  // The peak of a job that was killed for it is only a lower bound.
  if (job.state == State::kOutOfMemory && if_all_used) return if_all_used;
  if (job.mem_peak_bytes) return Percent(job.mem_peak_bytes, share_of_cpus);
  if (!if_all_used) return std::nullopt;
  if (const Real printed = MemoryEfficiency(job)) return *if_all_used * *printed / 100;
  return *if_all_used <= needed_otherwise ? if_all_used : std::nullopt;
}

Real NeededByGpus(const Job& job) {
  // A peak says nothing about the average, unless it is zero.
  return job.gpu_peak_milli == 0 && !job.gpu_eff_milli ? 0 : Divide(job.gpu_eff_milli, kMilli);
}

// The core-seconds that a job could have done without: the share of its allocation that none of its CPU use, its peak
// memory and its GPU use needed. Unknown where a figure that could justify the allocation was not measured.
Number ReclaimableCoreSeconds(const Job& job, const PartitionProfile& partition) {
  if (!job.core_s) return {};
  if (partition.is_exempt) return 0;
  const Real by_cpus = NeededByCpus(job, partition);
  if (!by_cpus) return {};
  const Real by_memory = NeededByMemory(job, partition, *by_cpus);
  const bool has_gpus = IsGpuJob(job);
  const Real by_gpus = has_gpus ? NeededByGpus(job) : std::nullopt;

  const double needed = std::max({*by_cpus, by_memory.value_or(0), by_gpus.value_or(0)});
  if (needed >= 100) return 0;
  if (has_gpus ? !by_gpus : !by_memory) return {};
  const Number judged_core_s = job.measured_core_s.Or(job.core_s);
  const Number spare = std::llround(static_cast<double>(*judged_core_s) * (1 - needed / 100));
  return MinKnown(spare, IdleCoreMs(job) / 1000);
}

}  // namespace

Enricher ReclaimableEnricher(std::function<const Site&()> site) {
  const FieldSet needs{&Job::state,
                       &Job::nodes,
                       &Job::cpus,
                       &Job::gpus,
                       &Job::gpu_type,
                       &Job::core_s,
                       &Job::measured_core_s,
                       &Job::cpu_ms,
                       &Job::mem_alloc_bytes,
                       &Job::mem_peak_bytes,
                       &Job::gpu_eff_milli,
                       &Job::gpu_peak_milli,
                       &Job::printed_cpu_eff_milli,
                       &Job::printed_mem_eff_milli,
                       &Job::avg_node_load_milli};
  return {{&Job::profile, &Job::is_stuck, &Job::reclaimable_core_s}, needs | Site::Fields(), [site = std::move(site)] {
            return [&known = site()](Job& job, TextPool& /*texts*/) {
              job.profile = &known.PartitionOf(job);
              job.is_stuck = known.IsStuck(job);
              job.reclaimable_core_s = ReclaimableCoreSeconds(job, *job.profile);
            };
          }};
}

}  // namespace effarchive
