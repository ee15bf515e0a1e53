#pragma once

#include <span>
#include <vector>

#include "model/common_fields.h"
#include "model/job_id.h"
#include "model/partition.h"
#include "model/source.h"
#include "model/state.h"

namespace effarchive {

// One job, worked out from all its records by the rules in model/rules/. Stamps are seconds since the epoch.
struct Job : CommonFields {
  JobId id;
  Number raw_id;
  Scheduler scheduler = Scheduler::kSlurm;
  State state = State::kUnknown;

  Number attempts, submit, start, end, wait_s, elapsed_s;
  Number limits_of_runs_s;  // Only for a job of several runs: see AllowedSeconds.
  // Held in the last run that started.
  Number mem_alloc_bytes;
  Text gpu_type;
  // Held over all runs. measured_core_s is the part of core_s whose CPU time is known.
  Number core_s, gpu_s, measured_core_s;

  Number cpu_ms, system_cpu_ms, mem_peak_bytes, disk_read_bytes, disk_write_bytes;
  Number gpu_eff_milli, gpu_mem_eff_milli, gpu_peak_milli;
  Number mem_need_bytes;      // The peak, with those of steps that ran side by side added up.
  Number mem_peak_nodes;      // Of the step that set the peak; unknown where no step did.
  Number narrow_step_bytes;   // The highest peak for each CPU, among the steps that had only some of its CPUs.
  Number tasks;               // The most that its steps ran at once, if that is several.
  Number is_memory_per_cpu;   // Unknown where nothing shows how the memory was asked for.
  Number task_balance_milli;  // In the step of several tasks that used the most CPU time: MinCPU over AveCPU.
  // From a source that prints a percentage and not the figures behind it.
  Number printed_cpu_eff_milli, printed_mem_eff_milli, printed_time_eff_milli;
  Text node_usage;  // See model/node_usage.h.
  Text runs;        // Only for a job of several runs: see RunsOf.

  // The rest depends on other jobs or on settings, so it is not stored: see Enricher.
  const PartitionProfile* profile = nullptr;
  Number is_stuck, gpu_hour_rate;
  Number avg_node_load_milli, idle_nodes, node_coverage_milli;
  Text department, findings;
  // Its verdict, in parts of its core time and of its GPU time: see PartOfTime.
  Number held_parts, wasted_parts, explained_parts, reclaimable_parts, wasted_gpu_parts;
  Number is_doubtful, is_estimated, is_accepted, sat_idle, has_something_to_change;
  // For each hour of its run: service units in Rates::kParts, and what the site's Meter makes of its power.
  Number service_unit_rate, microwatts, co2_micrograms_per_hour;
  Number is_users_first;
  Number window_elapsed_ms, window_core_ms, window_gpu_ms;  // Its share of the command's window.

  friend bool operator==(const Job&, const Job&) = default;
};

inline constexpr std::size_t kStoredBytesOfJob = OffsetIn<Job>(&Job::profile);

inline constexpr auto kForEachJobField = [](auto field) {
  using enum Fold;
  using enum Unit;
  kForEachCommonField(field);
  field(&Job::raw_id, {"raw_id", kByRule, "Raw id", "Slurm's JobIDRaw", kCode});
  field(&Job::attempts, {"attempts", kByRule, "Attempts", "1, and one more for each requeue", kCount});
  field(&Job::submit, {"submit", kByRule, "Submit", "of the first attempt", kStamp});
  field(&Job::start, {"start", kByRule, "Start", "of the first attempt", kStamp});
  field(&Job::end, {"end", kByRule, "End", "of the last attempt", kStamp});
  field(&Job::wait_s, {"wait_s", kByRule, "Wait", "start minus eligible time, else minus submit time", kSeconds});
  field(&Job::elapsed_s, {"elapsed_s", kByRule, "Elapsed", "run time over all attempts", kSeconds});
  field(&Job::mem_alloc_bytes, {"mem_alloc_bytes", kByRule, "Memory", "memory allocated to the whole job", kBytes});
  field(&Job::gpu_type,
        {"gpu_type", kByRule, "GPU type", "as named in AllocTRES; shard, mps or shared for a share of a GPU"});
  field(&Job::mem_peak_bytes, {"mem_peak_bytes", kByRule, "Peak memory", "the whole job's largest use", kBytes});
  field(&Job::disk_read_bytes, {"disk_read_bytes", kByRule, "Disk read", "over all tasks and steps", kBytes});
  field(&Job::disk_write_bytes, {"disk_write_bytes", kByRule, "Disk write", "over all tasks and steps", kBytes});
  field(&Job::mem_need_bytes,
        {"mem_need_bytes", kByRule, "Memory needed", "the peaks of steps that ran side by side, added up", kBytes});
  field(&Job::limits_of_runs_s, {"limits_of_runs_s"});
  field(&Job::core_s, {"core_s"});
  field(&Job::gpu_s, {"gpu_s"});
  field(&Job::measured_core_s, {"measured_core_s"});
  field(&Job::cpu_ms, {"cpu_ms"});
  field(&Job::system_cpu_ms, {"system_cpu_ms"});
  field(&Job::gpu_eff_milli, {"gpu_eff_milli"});
  field(&Job::gpu_mem_eff_milli, {"gpu_mem_eff_milli"});
  field(&Job::gpu_peak_milli, {"gpu_peak_milli"});
  field(&Job::mem_peak_nodes, {"mem_peak_nodes"});
  field(&Job::narrow_step_bytes, {"narrow_step_bytes"});
  field(&Job::tasks, {"tasks"});
  field(&Job::is_memory_per_cpu, {"is_memory_per_cpu"});
  field(&Job::task_balance_milli, {"task_balance_milli"});
  field(&Job::printed_cpu_eff_milli, {"printed_cpu_eff_milli"});
  field(&Job::printed_mem_eff_milli, {"printed_mem_eff_milli"});
  field(&Job::printed_time_eff_milli, {"printed_time_eff_milli"});
  field(&Job::node_usage, {"node_usage"});
  field(&Job::runs, {"runs"});
  field(&Job::is_stuck, {"is_stuck"});
  field(&Job::avg_node_load_milli, {"avg_node_load_milli"});
  field(&Job::node_coverage_milli, {"node_coverage_milli"});
  field(&Job::gpu_hour_rate, {"gpu_hour_rate"});
  field(&Job::held_parts, {"held_parts"});
  field(&Job::wasted_parts, {"wasted_parts"});
  field(&Job::explained_parts, {"explained_parts"});
  field(&Job::reclaimable_parts, {"reclaimable_parts"});
  field(&Job::wasted_gpu_parts, {"wasted_gpu_parts"});
  field(&Job::is_estimated, {"is_estimated"});
  field(&Job::is_accepted, {"is_accepted"});
  field(&Job::sat_idle, {"sat_idle"});
  field(&Job::has_something_to_change, {"has_something_to_change"});
  field(&Job::service_unit_rate, {"service_unit_rate"});
  field(&Job::microwatts, {"microwatts"});
  field(&Job::co2_micrograms_per_hour, {"co2_micrograms_per_hour"});
  field(&Job::is_users_first, {"is_users_first"});
  field(&Job::window_elapsed_ms, {"window_elapsed_ms"});
  field(&Job::window_core_ms, {"window_core_ms"});
  field(&Job::window_gpu_ms, {"window_gpu_ms"});
  field(&Job::is_doubtful,
        {"doubtful", kByRule, "Unclear",
         "1 for one node's worth of CPU time on several nodes: the rest may have run unseen", kCode});
  field(&Job::idle_nodes,
        {"idle_nodes", kByRule, "Idle nodes", "nodes that did next to nothing while another worked", kCount});
  field(&Job::department, {"department", kByRule, "Department", "the account's parent in the tree of accounts"});
  field(&Job::findings, {"findings", kByRule, "Findings", "ids of the rules that fire, separated by ;"});
};
// The id, the word of small enumerations and the profile are the rest.
static_assert(BytesDeclaredBy(kForEachJobField) + sizeof(JobId) + 16 == sizeof(Job), "each member needs its row");

inline Real OrPrinted(Real computed, Number printed_milli) {
  return computed ? computed : Divide(printed_milli, kMilli);
}

// The time limits of the attempts that ran, added up.
inline Number AllowedSeconds(const Job& job) { return job.limits_of_runs_s.Or(job.time_limit_s); }

// These three are percentages, never clamped, and unknown where a figure is or the divisor is zero.
inline Real CpuEfficiency(const Job& job) {
  return OrPrinted(Percent(job.cpu_ms, job.measured_core_s * 1000), job.printed_cpu_eff_milli);
}

inline Real MemoryEfficiency(const Job& job) {
  return OrPrinted(Percent(job.mem_peak_bytes, job.mem_alloc_bytes), job.printed_mem_eff_milli);
}

inline Real TimeEfficiency(const Job& job) {
  if (job.elapsed_s == 0 && !job.start) return std::nullopt;  // It has had no chance to use any.
  return OrPrinted(Percent(job.elapsed_s, AllowedSeconds(job)), job.printed_time_eff_milli);
}

// Allocated and not used, and not below zero.
inline Number IdleCoreMs(const Job& job) {
  const Number idle = job.measured_core_s * 1000 - job.cpu_ms;
  return idle ? std::max<Number>(idle, 0) : idle;
}

// Where Slurm itself watches the memory, it records the kill as a failure.
inline bool WasKilledForMemory(const Job& job) {
  const bool was_stopped = job.state == State::kFailed || job.state == State::kCancelled;
  return job.state == State::kOutOfMemory ||
         (was_stopped && job.mem_alloc_bytes > 0 && job.mem_peak_bytes >= job.mem_alloc_bytes);
}

// Only a share of a GPU, as with Slurm's shard and mps. Its `gpus` is unknown, and `gpu_type` says what it held.
inline bool SharesGpu(const Job& job) { return !job.gpus && job.gpu_type; }
inline bool IsGpuJob(const Job& job) { return job.gpus > 0 || SharesGpu(job); }

// On several nodes, with about one node's worth of CPU time: the others may have worked unseen, started over ssh.
bool ShowsWorkOfOneNode(const Job& job);

// The part of a job that one of its runs accounts for.
struct RunShare {
  Number start, end;  // A run that has not ended ends where its elapsed time does.
  Number elapsed_s, core_s, gpu_s, cpu_ms;
  std::string_view node_list;
  State state = State::kUnknown;  // In which its attempt ended.
};
Text EncodeRuns(std::span<const RunShare> runs, TextPool& texts);
// At least one.
std::vector<RunShare> RunsOf(const Job& job);
// For a job whose `runs` is empty.
inline RunShare OnlyRunOf(const Job& job) {
  const Number start = job.start.Or(job.end - job.elapsed_s);
  return {start,
          job.end.Or(start + job.elapsed_s),
          job.elapsed_s,
          job.core_s,
          job.gpu_s,
          job.cpu_ms,
          job.node_list.view(),
          job.state};
}

// Some of a Job's members, such as {&Job::user, &Job::cpus}. A scan reads only those that it is asked for.
class FieldSet {
 public:
  constexpr FieldSet() = default;
  template <class... Types, class... Owners>
  constexpr FieldSet(Types Owners::*... members) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): one member is a pointer.
    (AddBytes(OffsetIn<Job>(members), sizeof(Types)), ...);
  }
  static constexpr FieldSet All() { return FieldSet().AddBytes(0, sizeof(Job)); }

  // By offset into a Job, for code that walks over members.
  constexpr FieldSet& AddBytes(std::size_t offset, std::size_t size) {
    for (std::size_t word = offset / kWord; word * kWord < offset + size; ++word) words_ |= Words{1} << word;
    return *this;
  }
  constexpr bool HasByte(std::size_t offset) const { return (words_ >> offset / kWord & 1) != 0; }
  constexpr bool IsStored() const { return words_ == StoredPart().words_; }
  constexpr FieldSet StoredPart() const {
    FieldSet stored = FieldSet().AddBytes(0, kStoredBytesOfJob);
    stored.words_ &= words_;
    return stored;
  }

  constexpr bool Overlaps(FieldSet other) const { return (words_ & other.words_) != 0; }
  constexpr FieldSet& operator|=(FieldSet other) {
    words_ |= other.words_;
    return *this;
  }
  friend constexpr FieldSet operator|(FieldSet a, FieldSet b) { return a |= b; }

 private:
  using Words = unsigned __int128;
  static constexpr std::size_t kWord = 8;
  Words words_ = 0;
};

inline constexpr FieldSet kWindowShareFields{&Job::window_elapsed_ms, &Job::window_core_ms, &Job::window_gpu_ms};
inline constexpr FieldSet kAllowedFields{&Job::time_limit_s, &Job::limits_of_runs_s};
// What ShowsWorkOfOneNode reads.
inline constexpr FieldSet kOneNodeFields{&Job::nodes,      &Job::cpu_ms,         &Job::measured_core_s,
                                         &Job::node_usage, &Job::mem_peak_nodes, &Job::task_balance_milli};
// What RunsOf and OnlyRunOf read, but for the hosts and the state.
inline constexpr FieldSet kRunFields{&Job::start, &Job::end,    &Job::elapsed_s, &Job::core_s,
                                     &Job::gpu_s, &Job::cpu_ms, &Job::runs};

}  // namespace effarchive
