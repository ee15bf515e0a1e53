// Everything that is added up over jobs. A new sum is one row of kMeasures: totals, stored subtotals and its column in
// reports follow from that. Archives keep the stored ones, so a change to what one of those counts raises
// kRulesVersion.
#pragma once

#include <algorithm>
#include <array>

#include "model/rules/task_set.h"
#include "model/share.h"
#include "model/sum.h"

namespace effarchive {

struct Measure {
  // A stored sum spares the commonest reports from reading any job, and makes the archive a little larger.
  enum Keeping : std::uint8_t { kStored, kScanned };
  struct Column {
    std::string_view name, title, help;
    int drop_order = 0;
    Unit unit = Unit::kHours;
    double sum_per_unit = 1000.0 * kHour;
  };

  std::string_view name;
  Keeping keeping;
  FieldSet needs;  // Beyond kShareFields.
  Sum (*of)(const Job& job, const Share& share);
  Column column = {};  // Without a name if the sum only serves other columns.
};

namespace accounting {

inline constexpr std::int64_t kWholeMilli = 100 * kMilli;

// Both are known, or neither, so that an efficiency is a ratio of sums over the same jobs.
struct Use {
  Number used, held;
  static Use Of(Number used, Number held) { return used && held ? Use{used, held} : Use(); }
  Number Idle() const { return held > used ? held - used : held * 0; }
};

inline constexpr FieldSet kOfCpu{&Job::printed_cpu_eff_milli};
inline Use CpuMs(const Job& job, const Share& share) {
  if (share.cpu_ms && share.measured_core_ms) return {share.cpu_ms, share.measured_core_ms};
  return Use::Of(share.core_ms * job.printed_cpu_eff_milli / kWholeMilli, share.core_ms);
}

inline constexpr FieldSet kOfMemory{&Job::mem_alloc_bytes, &Job::mem_peak_bytes, &Job::printed_mem_eff_milli};
inline Use Bytes(const Job& job) {
  if (job.mem_peak_bytes) return Use::Of(job.mem_peak_bytes, job.mem_alloc_bytes);
  return Use::Of(job.mem_alloc_bytes / kWholeMilli * job.printed_mem_eff_milli, job.mem_alloc_bytes);
}

// A job that never started held no slot in the schedule, so its limit is no fault of its own. The limit counts in a
// window in the same proportion as the run time does.
inline Use TimeMs(const Job& job, const Share& share) {
  if (!job.time_limit_s || job.elapsed_s <= 0) return {};
  const bool is_whole = share.elapsed_ms == job.elapsed_s * 1000;
  return {share.elapsed_ms, is_whole ? job.time_limit_s * 1000 : job.time_limit_s * share.elapsed_ms / job.elapsed_s};
}

// The core time of which it is known how much could be reclaimed, and how much that is.
struct Judgement {
  Number judged_ms, reclaimable_ms;
};
inline constexpr FieldSet kOfJudgement{&Job::profile, &Job::reclaimable_core_s};
inline Judgement Judge(const Job& job, const Share& share) {
  const bool is_partly_measured = job.measured_core_s && !job.profile->is_exempt;
  const Number whole_s = is_partly_measured ? job.measured_core_s : job.core_s;
  const Number part_ms = is_partly_measured ? share.measured_core_ms : share.core_ms;
  if (!job.reclaimable_core_s || !part_ms || whole_s <= 0) return {share.core_ms * 0};
  return {part_ms, static_cast<std::int64_t>(__int128{*job.reclaimable_core_s} * *part_ms / *whole_s)};
}

// Zero where it does not apply, but only if the amount is known.
inline Sum OnlyIf(bool applies, Number amount) { return applies ? amount : amount * 0; }

inline Sum InStates(const Job& job, Number amount, std::initializer_list<State> states) {
  return job.state == State::kUnknown ? Sum() : OnlyIf(std::ranges::count(states, job.state) > 0, amount);
}

inline Sum Cost(const Job& job, const Share& share) {
  const Rates& rates = job.profile->rates;
  return Sum::Product(rates.core_hour, share.core_ms) + Sum::Product(rates.gpu_hour, share.gpu_ms.IfPositive()) +
         Sum::Product(rates.billing_hour * job.billing, share.elapsed_ms);
}

inline Sum Tasks(const Job& job, const Share& share) {
  const std::optional<TaskSet> range = job.id.range ? TaskSet::Parse(job.id.range.view()) : std::nullopt;
  return OnlyIf(!share.is_repeat, range ? range->size() : 1);
}

using enum Measure::Keeping;
using enum State;

// clang-format off
inline constexpr auto kMeasures = std::to_array<Measure>({
    {"core_ms", kStored, {}, [](auto&, auto& share) { return Sum(share.core_ms); },
     {"core_hours", "Core-hours", "allocated"}},
    {"gpu_ms", kStored, {}, [](auto&, auto& share) { return Sum(share.gpu_ms); },
     {"gpu_hours", "GPU-hours", "allocated", 3}},
    {"cpu_ms", kStored, kOfCpu, [](auto& job, auto& share) { return Sum(CpuMs(job, share).used); }},
    {"measured_core_ms", kStored, kOfCpu, [](auto& job, auto& share) { return Sum(CpuMs(job, share).held); }},
    {"idle_core_ms", kStored, kOfCpu, [](auto& job, auto& share) { return Sum(CpuMs(job, share).Idle()); },
     {"idle_core_hours", "Idle core-h", "allocated and not used, job by job"}},
    {"peak_byte_ms", kStored, kOfMemory,
     [](auto& job, auto& share) { return Sum::Product(Bytes(job).used, share.elapsed_ms); }},
    {"held_byte_ms", kStored, kOfMemory,
     [](auto& job, auto& share) { return Sum::Product(Bytes(job).held, share.elapsed_ms); }},
    {"idle_byte_ms", kStored, kOfMemory,
     [](auto& job, auto& share) { return Sum::Product(Bytes(job).Idle(), share.elapsed_ms); },
     {"idle_mem_gib_hours", "Idle GiB-h", "memory allocated above the peak, times run time", 6, Unit::kHours,
      1000.0 * kHour * kGiB}},
    {"limited_elapsed_ms", kStored, &Job::time_limit_s,
     [](auto& job, auto& share) { return Sum(TimeMs(job, share).used); }},
    {"limit_ms", kStored, &Job::time_limit_s, [](auto& job, auto& share) { return Sum(TimeMs(job, share).held); }},
    {"used_gpu_milli_ms", kStored, &Job::gpu_eff_milli,
     [](auto& job, auto& share) { return Sum::Product(job.gpu_eff_milli, share.gpu_ms); }},
    {"measured_gpu_ms", kStored, &Job::gpu_eff_milli,
     [](auto& job, auto& share) { return job.gpu_eff_milli ? Sum(share.gpu_ms) : Sum(); }},

    {"tasks", kScanned, &Job::id, Tasks,
     {"tasks", "Tasks", "jobs, with each task of a range that still waits", 0, Unit::kCount, 1}},
    {"failed_tasks", kScanned, &Job::state,
     [](auto& job, auto& share) { return OnlyIf(IsFailure(job.state) && !share.is_repeat, 1); },
     {"failed_tasks", "Failed", "those that failed or were killed", 0, Unit::kCount, 1}},
    {"failed_core_ms", kScanned, &Job::state,
     [](auto& job, auto& share) { return InStates(job, share.core_ms, {kFailed}); },
     {"failed_core_hours", "Failed core-h", "of jobs that failed", 9}},
    {"timeout_core_ms", kScanned, &Job::state,
     [](auto& job, auto& share) { return InStates(job, share.core_ms, {kTimeout, kDeadline}); },
     {"timeout_core_hours", "Timed-out core-h", "of jobs that ran out of time", 9}},
    {"out_of_memory_core_ms", kScanned, &Job::state,
     [](auto& job, auto& share) { return InStates(job, share.core_ms, {kOutOfMemory}); },
     {"oom_core_hours", "Out-of-mem core-h", "of jobs that ran out of memory", 9}},
    {"interrupted_core_ms", kScanned, &Job::state,
     [](auto& job, auto& share) { return InStates(job, share.core_ms, {kNodeFail, kBootFail, kPreempted}); },
     {"interrupted_core_hours", "Interrupted core-h",
      "of jobs that were preempted or lost their node: not their fault", 9}},
    {"stuck_core_ms", kScanned, {&Job::state, &Job::is_stuck},
     [](auto& job, auto& share) { return job.state == kUnknown ? Sum() : OnlyIf(job.is_stuck == 1, share.core_ms); },
     {"stuck_core_hours", "Stuck core-h", "of jobs that are still RUNNING long after their time limit", 9}},
    {"doubtful_core_ms", kScanned, kDoubtFields,
     [](auto& job, auto& share) { return OnlyIf(IsDoubtful(job), share.core_ms); },
     {"doubtful_core_hours", "Doubtful core-h", "of jobs on several nodes with one node's worth of CPU time", 9}},
    {"memory_measured_core_ms", kScanned, kOfMemory,
     [](auto& job, auto& share) { return OnlyIf(MemoryEfficiency(job).has_value(), share.core_ms); }},
    {"idle_gpu_milli_ms", kScanned, &Job::gpu_eff_milli,
     [](auto& job, auto& share) { return Sum::Product(Use::Of(job.gpu_eff_milli, kWholeMilli).Idle(), share.gpu_ms); },
     {"idle_gpu_hours", "Idle GPU-h", "GPU-hours allocated and not used", 5, Unit::kHours,
      1000.0 * kHour * kWholeMilli}},
    {"billing_ms", kScanned, &Job::billing,
     [](auto& job, auto& share) { return Sum::Product(job.billing, share.elapsed_ms); },
     {"billing_hours", "Billing hours", "Slurm's billing units x run time", 8}},
    {"cost_parts_ms", kScanned, {&Job::profile, &Job::billing}, Cost,
     {"cost", "Cost", "at the rates in the settings", 5, Unit::kNumber, 1000.0 * kHour * Rates::kParts}},
    {"reclaimable_core_ms", kScanned, kOfJudgement,
     [](auto& job, auto& share) { return Sum(Judge(job, share).reclaimable_ms); },
     {"reclaimable_core_hours", "Reclaimable core-h", "allocated, and needed by neither CPU, memory nor GPU use"}},
    {"judged_core_ms", kScanned, kOfJudgement, [](auto& job, auto& share) { return Sum(Judge(job, share).judged_ms); }},
    {"estimated_core_ms", kScanned, kOfJudgement,
     [](auto& job, auto& share) { return OnlyIf(job.profile->RestsOnEstimate(), Judge(job, share).judged_ms); }},
    {"exempt_core_ms", kScanned, &Job::profile,
     [](auto& job, auto& share) { return OnlyIf(job.profile->is_exempt, share.core_ms); },
     {"exempt_core_hours", "Exempt core-h", "in exempt partitions", 9}},
});
// clang-format on

static_assert(std::ranges::all_of(kMeasures, [](auto& one) { return one.keeping == kScanned || one.needs.IsStored(); }),
              "a sum that depends on settings or on other jobs cannot be stored");

}  // namespace accounting

using accounting::kMeasures;

}  // namespace effarchive
