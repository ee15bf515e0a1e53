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
  const Number allowed_s = AllowedSeconds(job);
  if (!allowed_s || job.elapsed_s <= 0) return {};
  const bool is_whole = share.elapsed_ms == job.elapsed_s * 1000;
  return {share.elapsed_ms, is_whole ? allowed_s * 1000 : allowed_s * share.elapsed_ms / job.elapsed_s};
}

// Zero where it does not apply, but only if the amount is known.
inline Sum OnlyIf(bool applies, Number amount) { return applies ? amount : amount * 0; }

// The core time of the attempts that ended in one of these states.
inline constexpr FieldSet kOfEndings{&Job::state, &Job::runs};
inline Sum InStates(const Job& job, const Share& share, std::initializer_list<State> states) {
  if (job.state == State::kUnknown || !share.core_ms) return {};
  if (!job.runs) return OnlyIf(std::ranges::count(states, job.state) > 0, share.core_ms);
  std::int64_t sum = 0, run_begins = -share.earlier_core_ms;
  for (const RunShare& run : RunsOf(job)) {
    const std::int64_t run_ends = run_begins + (run.core_s * 1000).OrZero();
    const auto within_share = [&](std::int64_t ms) { return std::clamp<std::int64_t>(ms, 0, *share.core_ms); };
    if (std::ranges::count(states, run.state) > 0) sum += within_share(run_ends) - within_share(run_begins);
    run_begins = run_ends;
  }
  return Number(sum);
}

inline Number HeldMs(const Job& job, const Share& share) { return PartOfTime(job.held_parts, share.core_ms); }

// A part of the verdict. Exempt and accepted jobs waste nothing, measured or not.
inline Number JudgedMs(Number parts, const Job& job, const Share& share) {
  return PartOfTime(parts, parts == 0 ? share.core_ms : JudgedCoreMs(job, share));
}

// What was held by the jobs whose waste is known, and counts.
inline constexpr FieldSet kOfExcuses{&Job::profile, &Job::is_accepted};
inline bool IsExcused(const Job& job) { return job.profile->is_exempt || job.is_accepted == 1; }
inline Sum JudgedHeldMs(const Job& job, const Share& share) {
  return JudgedMs(job.wasted_parts && !IsExcused(job) ? job.held_parts : 0, job, share);
}

inline Sum JudgedOwnMs(const Job& job, const Share& share) {
  if (!job.reclaimable_parts) return share.core_ms * 0;
  return IsExcused(job) ? share.core_ms : JudgedCoreMs(job, share).Or(share.core_ms * 0);
}

// Of a job that began in the window, and so shows what its user does now.
inline Sum IfBegunHere(const Share& share, Sum amount) { return share.earlier_core_ms == 0 ? amount : Number(0); }

inline constexpr FieldSet kOfCost{&Job::profile, &Job::billing, &Job::gpu_hour_rate};
inline Sum Price(const Job& job, Number core_ms, Number gpu_ms, Number elapsed_ms) {
  const Rates& rates = job.profile->rates;
  return Sum::Product(rates.core_hour, core_ms) + Sum::Product(job.gpu_hour_rate, gpu_ms) +
         Sum::Product(rates.billing_hour * job.billing, elapsed_ms);
}

// The GPUs' price by their own waste, and the rest by the job's.
inline Sum WastedCost(const Job& job, const Share& share) {
  const Number parts = AsParts(OrNan(JudgedMs(job.wasted_parts, job, share)) / OrNan(HeldMs(job, share)));
  if (!parts) return {};
  return Price(job, PartOfTime(parts, share.core_ms), PartOfTime(job.wasted_gpu_parts, share.gpu_ms.IfPositive()),
               PartOfTime(parts, share.elapsed_ms));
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
    {"limited_elapsed_ms", kStored, kAllowedFields,
     [](auto& job, auto& share) { return Sum(TimeMs(job, share).used); }},
    {"limit_ms", kStored, kAllowedFields, [](auto& job, auto& share) { return Sum(TimeMs(job, share).held); }},
    {"used_gpu_milli_ms", kStored, &Job::gpu_eff_milli,
     [](auto& job, auto& share) { return Sum::Product(job.gpu_eff_milli, share.gpu_ms); }},
    {"measured_gpu_ms", kStored, &Job::gpu_eff_milli,
     [](auto& job, auto& share) { return job.gpu_eff_milli ? Sum(share.gpu_ms) : Sum(); }},

    {"tasks", kScanned, &Job::id, Tasks,
     {"tasks", "Tasks", "jobs, with each task of a range that still waits", 0, Unit::kCount, 1}},
    {"failed_tasks", kScanned, &Job::state,
     [](auto& job, auto& share) { return OnlyIf(IsFailure(job.state) && !share.is_repeat, 1); },
     {"failed_tasks", "Failed", "those that failed or were killed", 0, Unit::kCount, 1}},
    {"failed_core_ms", kScanned, kOfEndings, [](auto& job, auto& share) { return InStates(job, share, {kFailed}); },
     {"failed_core_hours", "Failed core-h", "of attempts that failed", 9}},
    {"timeout_core_ms", kScanned, kOfEndings | &Job::sat_idle,
     [](auto& job, auto& share) {
       return job.sat_idle == 1 ? InStates(job, share, {}) : InStates(job, share, {kTimeout, kDeadline});
     },
     {"timeout_core_hours", "Timed-out core-h", "of attempts that ran out of time, unless they sat idle", 9}},
    {"out_of_memory_core_ms", kScanned, kOfEndings,
     [](auto& job, auto& share) { return InStates(job, share, {kOutOfMemory}); },
     {"oom_core_hours", "Out-of-mem core-h", "of attempts that ran out of memory", 9}},
    {"interrupted_core_ms", kScanned, kOfEndings,
     [](auto& job, auto& share) { return InStates(job, share, {kNodeFail, kBootFail, kPreempted}); },
     {"interrupted_core_hours", "Interrupted core-h",
      "of attempts that were preempted or lost their node: not their fault", 9}},
    {"stuck_core_ms", kScanned, {&Job::state, &Job::is_stuck},
     [](auto& job, auto& share) { return job.state == kUnknown ? Sum() : OnlyIf(job.is_stuck == 1, share.core_ms); },
     {"stuck_core_hours", "Stuck core-h", "of jobs that are still RUNNING long after their time limit", 9}},
    {"doubtful_core_ms", kScanned, &Job::is_doubtful,
     [](auto& job, auto& share) { return OnlyIf(job.is_doubtful == 1, share.core_ms); },
     {"doubtful_core_hours", "Unclear core-h", "of jobs on several nodes with one node's worth of CPU time", 9}},
    {"memory_measured_core_ms", kScanned, kOfMemory,
     [](auto& job, auto& share) { return OnlyIf(MemoryEfficiency(job).has_value(), share.core_ms); }},
    {"idle_gpu_milli_ms", kScanned, &Job::gpu_eff_milli,
     [](auto& job, auto& share) { return Sum::Product(Use::Of(job.gpu_eff_milli, kWholeMilli).Idle(), share.gpu_ms); },
     {"idle_gpu_hours", "Idle GPU-h", "GPU-hours allocated and not used", 5, Unit::kHours,
      1000.0 * kHour * kWholeMilli}},
    {"billing_ms", kScanned, &Job::billing,
     [](auto& job, auto& share) { return Sum::Product(job.billing, share.elapsed_ms); },
     {"billing_hours", "Billing hours", "Slurm's billing units x run time", 8}},
    {"service_unit_parts_ms", kScanned, &Job::service_unit_rate,
     [](auto& job, auto& share) { return Sum::Product(job.service_unit_rate, share.elapsed_ms); },
     {"service_units", "Service units", "by the settings' formula, else Slurm's billing x run time", 8, Unit::kHours,
      1000.0 * kHour * Rates::kParts}},
    {"charged_core_ms", kScanned, &Job::service_unit_rate,
     [](auto& job, auto& share) { return OnlyIf(bool{job.service_unit_rate}, share.core_ms); }},
    {"microwatt_ms", kScanned, &Job::microwatts,
     [](auto& job, auto& share) { return Sum::Product(job.microwatts, share.elapsed_ms); },
     {"energy_kwh", "Energy (kWh)", "measured, else estimated from the settings; times their PUE", 8, Unit::kHours,
      1e12 * kHour}},
    {"estimated_microwatt_ms", kScanned, {&Job::microwatts, &Job::energy_joules},
     [](auto& job, auto& share) { return Sum::Product(job.microwatts * !job.energy_joules, share.elapsed_ms); }},
    {"powered_core_ms", kScanned, &Job::microwatts,
     [](auto& job, auto& share) { return OnlyIf(bool{job.microwatts}, share.core_ms); }},
    {"co2_ms", kScanned, &Job::co2_micrograms_per_hour,
     [](auto& job, auto& share) { return Sum::Product(job.co2_micrograms_per_hour, share.elapsed_ms); },
     {"co2_kg", "CO2 (kg)", "that energy at the settings' grams per kWh", 8, Unit::kHours, 1e12 * kHour}},
    {"new_users", kScanned, &Job::is_users_first,
     [](auto& job, auto& share) { return IfBegunHere(share, job.is_users_first); },
     {"new_users", "New users", "whose first job in the archive is among these", 8, Unit::kCount, 1}},
    {"cost_parts_ms", kScanned, kOfCost,
     [](auto& job, auto& share) { return Price(job, share.core_ms, share.gpu_ms.IfPositive(), share.elapsed_ms); },
     {"cost", "Cost", "at the rates in the settings", 5, Unit::kNumber, 1000.0 * kHour * Rates::kParts}},

    {"held_ms", kScanned, &Job::held_parts, [](auto& job, auto& share) { return Sum(HeldMs(job, share)); },
     {"held_hours", "Held core-h", "kept from others, by cores, memory or GPUs, whichever took the most"}},
    {"wasted_ms", kScanned, &Job::wasted_parts,
     [](auto& job, auto& share) { return Sum(JudgedMs(job.wasted_parts, job, share)); },
     {"wasted_hours", "Wasted core-h", "held, and needed by neither CPU, memory nor GPU use"}},
    {"wasted_gpu_ms", kScanned, &Job::wasted_gpu_parts,
     [](auto& job, auto& share) { return Sum(PartOfTime(job.wasted_gpu_parts, share.gpu_ms.IfPositive())); },
     {"wasted_gpu_hours", "Wasted GPU-h", "GPU-hours not used; at least so many where only a peak is known", 5}},
    {"wasted_cost_parts_ms", kScanned, kOfCost | &Job::held_parts | &Job::wasted_parts | &Job::wasted_gpu_parts,
     WastedCost, {"wasted_cost", "Cost of waste", "the part of the cost that was wasted", 4, Unit::kNumber,
                  1000.0 * kHour * Rates::kParts}},
    {"judged_held_ms", kScanned, kOfExcuses | &Job::held_parts | &Job::wasted_parts, JudgedHeldMs},
    {"explained_ms", kScanned, &Job::explained_parts,
     [](auto& job, auto& share) { return Sum(JudgedMs(job.explained_parts, job, share)); }},
    {"jobs_to_change", kScanned, &Job::has_something_to_change,
     [](auto& job, auto&) { return Sum(job.has_something_to_change); }, {.unit = Unit::kCount}},
    {"new_judged_held_ms", kScanned, kOfExcuses | &Job::held_parts | &Job::wasted_parts,
     [](auto& job, auto& share) { return IfBegunHere(share, JudgedHeldMs(job, share)); }, {.unit = Unit::kCount}},
    {"new_explained_ms", kScanned, &Job::explained_parts,
     [](auto& job, auto& share) { return IfBegunHere(share, JudgedMs(job.explained_parts, job, share)); },
     {.unit = Unit::kCount}},
    {"new_less_old_elapsed_ms", kScanned, {},
     [](auto&, auto& share) { return Sum(share.elapsed_ms * (share.earlier_core_ms == 0 ? 1 : -1)); },
     {.unit = Unit::kCount}},
    {"reclaimable_core_ms", kScanned, &Job::reclaimable_parts,
     [](auto& job, auto& share) { return Sum(JudgedMs(job.reclaimable_parts, job, share)); },
     {"reclaimable_core_hours", "Reclaimable core-h", "the part of the waste that is the jobs' own cores"}},
    {"judged_core_ms", kScanned, kOfExcuses | &Job::reclaimable_parts, JudgedOwnMs},
    {"estimated_core_ms", kScanned, kOfExcuses | &Job::reclaimable_parts | &Job::is_estimated,
     [](auto& job, auto& share) { return job.is_estimated == 1 ? JudgedOwnMs(job, share) : Number(0); }},
    {"accepted_core_ms", kScanned, &Job::is_accepted,
     [](auto& job, auto& share) { return OnlyIf(job.is_accepted == 1, share.core_ms); },
     {"accepted_core_hours", "Accepted core-h", "of workloads that the site accepts as they are", 9}},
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
