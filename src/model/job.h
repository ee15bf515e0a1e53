#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <vector>

#include "base/number.h"
#include "base/text.h"
#include "model/job_id.h"
#include "model/source.h"
#include "model/state.h"

namespace effarchive {

// One job, worked out from all its records by the rules in model/rules/. Stamps are seconds since the epoch.
struct Job {
  JobId id;
  Number raw_id;
  Scheduler scheduler = Scheduler::kSlurm;
  State state = State::kUnknown;

  Text cluster, user, group, account, partition, qos, name, node_list, gpu_type, output;
  Number attempts, exit_code;
  Number submit, start, end;
  Number wait_s, elapsed_s, time_limit_s;

  // Held in the last run that started.
  Number nodes, cpus, gpus, billing, mem_alloc_bytes;
  // Held over all runs. measured_core_s is the part of core_s whose CPU time is known.
  Number core_s, gpu_s, measured_core_s;

  Number cpu_ms, system_cpu_ms, mem_peak_bytes, disk_read_bytes, disk_write_bytes, energy_joules;
  Number gpu_eff_milli, gpu_mem_eff_milli, gpu_peak_milli;
  Number mem_peak_nodes;      // Of the step that set the peak; unknown where no step did.
  Number task_balance_milli;  // In the step of several tasks that used the most CPU time: MinCPU over AveCPU.
  // From a source that prints a percentage and not the figures behind it.
  Number printed_cpu_eff_milli, printed_mem_eff_milli, printed_time_eff_milli;
  Text node_usage;  // See model/node_usage.h.
  Text runs;        // Only for a job of several runs: see RunsOf.

  // The rest depends on other jobs or on settings, so it is not stored: see query/scan/scan.h.
  Number avg_node_load_milli, idle_nodes, node_coverage_milli;
  Number reclaimable_core_s;
  Text department, findings;

  friend bool operator==(const Job&, const Job&) = default;
};

// Percentages, never clamped, and unknown where a figure is or the divisor is zero.
Real CpuEfficiency(const Job& job);
Real MemoryEfficiency(const Job& job);
Real TimeEfficiency(const Job& job);

// Allocated and not used, and not below zero.
inline Number IdleCoreMs(const Job& job) {
  const Number idle = job.measured_core_s * 1000 - job.cpu_ms;
  return idle ? std::max<Number>(idle, 0) : idle;
}

// Only a share of a GPU, as with Slurm's shard and mps. Its `gpus` is unknown, and `gpu_type` says what it held.
inline bool SharesGpu(const Job& job) { return !job.gpus && job.gpu_type; }
inline bool IsGpuJob(const Job& job) { return job.gpus > 0 || SharesGpu(job); }

// On several nodes, with about one node's worth of CPU time: the others may have worked unseen, started over ssh.
bool IsDoubtful(const Job& job);

// The part of a job that one of its runs accounts for.
struct RunShare {
  Number start, end;  // A run that has not ended ends where its elapsed time does.
  Number elapsed_s, core_s, gpu_s, cpu_ms;
  std::string_view node_list;
};
Text EncodeRuns(std::span<const RunShare> runs, TextPool& texts);
// At least one.
std::vector<RunShare> RunsOf(const Job& job);
// For a job whose `runs` is empty.
inline RunShare OnlyRunOf(const Job& job) {
  const Number start = job.start.Or(job.end - job.elapsed_s);
  return {
      start, job.end.Or(start + job.elapsed_s), job.elapsed_s, job.core_s, job.gpu_s, job.cpu_ms, job.node_list.view()};
}

// Some of a Job's members, such as {&Job::user, &Job::cpus}. A scan reads only those that it is asked for.
class FieldSet {
 public:
  FieldSet() = default;
  template <class... Types>
  FieldSet(Types Job::*... members) {
    static constexpr Job kProbe{};
    const auto* base = reinterpret_cast<const char*>(&kProbe);
    (AddBytes(reinterpret_cast<const char*>(&(kProbe.*members)) - base, sizeof(Types)), ...);
  }
  static FieldSet All();

  // By offset into a Job, for code that walks over members.
  void AddBytes(std::size_t offset, std::size_t size) {
    for (std::size_t word = offset / kWord; word * kWord < offset + size; ++word) words_.set(word);
  }
  bool HasByte(std::size_t offset) const { return words_[offset / kWord]; }

  bool Overlaps(FieldSet other) const { return (words_ & other.words_).any(); }
  FieldSet& operator|=(FieldSet other) {
    words_ |= other.words_;
    return *this;
  }
  friend FieldSet operator|(FieldSet a, FieldSet b) { return a |= b; }

 private:
  static constexpr std::size_t kWord = 8;
  std::bitset<sizeof(Job) / kWord> words_;
};

// What RunsOf and OnlyRunOf read, but for the hosts.
FieldSet RunFields();

}  // namespace effarchive
