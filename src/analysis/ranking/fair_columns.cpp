#include "analysis/ranking/fair_columns.h"

#include <fmt/format.h>

#include <vector>

namespace effarchive {
namespace {

constexpr double kHalf = 50;

template <Sum FairTotals::*kSum>
FairColumn HoursColumn(const char* name, const char* title, int drop_order, std::string_view help) {
  return {{name, title, Unit::kHours, Ideal::kNone, drop_order}, help, [](const FairGroup& group) {
            return ToCell((group.sums.*kSum).Hours());
          }};
}

Real ReclaimablePercent(const FairTotals& sums) { return sums.reclaimable_core_ms.PercentOf(sums.judged_core_ms); }

// Empty if it is ranked, or if there is nothing to rank it by.
std::string_view WhyNotRanked(const FairTotals& sums) {
  const RankingSettings& settings = sums.site->settings().ranking;
  const double hours = sums.totals.core_ms.Hours().value_or(0);
  const double exempt_hours = sums.exempt_core_ms.Hours().value_or(0);
  if (exempt_hours > 0 && exempt_hours == hours) return "exempt";
  if (!ReclaimablePercent(sums)) return {};
  if (hours - exempt_hours < settings.min_core_hours) return "little use";
  return ReclaimablePercent(sums) < settings.min_reclaimable_percent ? "efficient" : "";
}

Cell NoteOn(const FairGroup& group) {
  const FairTotals& sums = group.sums;
  std::vector<std::string_view> marks;
  const Real judged = sums.judged_core_ms.PercentOf(sums.totals.core_ms);
  if (judged && *judged < kHalf) marks.emplace_back(*judged > 0 ? "mostly unmeasured" : "unmeasured");
  if (sums.doubtful_core_ms.PercentOf(sums.totals.core_ms) > kHalf / 2) marks.emplace_back("doubtful");
  if (const std::string_view reason = WhyNotRanked(sums); !reason.empty()) marks.push_back(reason);
  return fmt::to_string(fmt::join(marks, "; "));
}

Cell BasisOf(const FairGroup& group) {
  if (!group.sums.reclaimable_core_ms.Hours()) return {};
  return group.sums.estimated_core_ms.Hours() > 0 ? "estimate" : "known";
}

Real CapacityHours(const FairGroup& group, Number PartitionProfile::*size) {
  Number total = 0;
  for (const PartitionProfile* partition : group.sums.partitions) total = total + partition->*size;
  return total > 0 && group.window_hours ? Real(static_cast<double>(*total) * *group.window_hours) : std::nullopt;
}

Cell PercentOfCapacity(const Sum& allocated_ms, Real capacity_hours) {
  return capacity_hours > 0 ? ToCell(allocated_ms.In(1000.0 * kHour * capacity_hours.value_or(0) / 100)) : Cell();
}

Cell LostHours(const FairGroup& group) {
  Sum lost = group.sums.failed_core_ms;
  lost += group.sums.timeout_core_ms;
  lost += group.sums.out_of_memory_core_ms;
  return ToCell(lost.Hours());
}

std::vector<FairColumn> DeclareFairColumns() {
  using enum Unit;
  using Group = const FairGroup&;
  constexpr Ideal kNone = Ideal::kNone;
  return {
      {{"rank", "Rank", kCode},
       "by reclaimable core-hours; unknown where the note says why it has none",
       [](Group group) {
         return ReclaimablePercent(group.sums) && WhyNotRanked(group.sums).empty() ? Cell(1) : Cell();
       }},
      HoursColumn<&FairTotals::reclaimable_core_ms>("reclaimable_core_hours", "Reclaimable core-h", 0,
                                                    "allocated, and needed by neither CPU, memory nor GPU use"),
      {{"reclaimable_share", "Reclaimable share", kPercent, kNone, 3},
       "of the core-hours that could be judged",
       [](Group group) { return ToCell(ReclaimablePercent(group.sums)); }},
      {{"judged", "Judged", kPercent, kNone, 8},
       "the share of the core-hours that were measured well enough to judge",
       [](Group group) { return ToCell(group.sums.judged_core_ms.PercentOf(group.sums.totals.core_ms)); }},
      {{"basis", "Basis", kText, kNone, 8},
       "estimate where a partition's memory per CPU was estimated from its jobs, else known",
       BasisOf},
      {{"note", "Note"}, "mostly unmeasured, unmeasured, doubtful, exempt, little use or efficient", NoteOn},
      {{"lost_core_hours", "Lost core-h", kHours, kNone, 4}, "the sum of the next three", LostHours},
      HoursColumn<&FairTotals::failed_core_ms>("failed_core_hours", "Failed core-h", 9, "of jobs that failed"),
      HoursColumn<&FairTotals::timeout_core_ms>("timeout_core_hours", "Timed-out core-h", 9,
                                                "of jobs that ran out of time"),
      HoursColumn<&FairTotals::out_of_memory_core_ms>("oom_core_hours", "Out-of-mem core-h", 9,
                                                      "of jobs that ran out of memory"),
      HoursColumn<&FairTotals::interrupted_core_ms>("interrupted_core_hours", "Interrupted core-h", 9,
                                                    "of jobs that were preempted or lost their node: not their fault"),
      HoursColumn<&FairTotals::doubtful_core_ms>("doubtful_core_hours", "Doubtful core-h", 9,
                                                 "of jobs on several nodes with one node's worth of CPU time"),
      HoursColumn<&FairTotals::stuck_core_ms>("stuck_core_hours", "Stuck core-h", 9,
                                              "of jobs that are still RUNNING long after their time limit"),
      HoursColumn<&FairTotals::exempt_core_ms>("exempt_core_hours", "Exempt core-h", 9, "in exempt partitions"),
      {{"idle_gpu_hours", "Idle GPU-h", kHours, kNone, 5},
       "GPU-hours allocated and not used",
       [](Group group) { return ToCell(group.sums.idle_gpu_milli_ms.In(1000.0 * kHour * 100 * kMilli)); }},
      {{"mem_coverage", "Mem coverage", kPercent, kNone, 9},
       "the share of the core-hours whose memory use is known",
       [](Group group) { return ToCell(group.sums.memory_measured_core_ms.PercentOf(group.sums.totals.core_ms)); }},
      {{"gpu_coverage", "GPU coverage", kPercent, kNone, 9},
       "the share of the GPU-hours whose use is known",
       [](Group group) {
         Sum measured = group.sums.totals.measured_gpu_ms;
         measured.Add(0);
         return ToCell(measured.PercentOf(group.sums.totals.gpu_ms));
       }},
      {{"wait_median_s", "Median wait", kSeconds, kNone, 6},
       "in the queue, over the jobs that started",
       [](Group group) { return ToCell(Quantile(group.sums.waits_s, 0.5)); }},
      {{"wait_p95_s", "p95 wait", kSeconds, kNone, 7},
       "the wait that 95% of them did not exceed",
       [](Group group) { return ToCell(Quantile(group.sums.waits_s, 0.95)); }},
      HoursColumn<&FairTotals::billing_ms>("billing_hours", "Billing hours", 8, "Slurm's billing units x run time"),
      {{"cost", "Cost", kNumber, kNone, 5},
       "at the rates in the settings",
       [](Group group) { return ToCell(group.sums.cost_parts_ms.In(1000.0 * kHour * Rates::kParts)); }},
      {{"capacity_core_hours", "Capacity core-h", kHours, kNone, 7},
       "by partition: its CPUs x the hours of the window",
       [](Group group) { return ToCell(CapacityHours(group, &PartitionProfile::cpus)); }},
      {{"allocated", "Of capacity", kPercent, kNone, 2},
       "by partition: core-hours over capacity",
       [](Group group) {
         return PercentOfCapacity(group.sums.totals.core_ms, CapacityHours(group, &PartitionProfile::cpus));
       }},
      {{"gpus_allocated", "Of GPU capacity", kPercent, kNone, 7},
       "by partition: the same for its GPUs",
       [](Group group) {
         return PercentOfCapacity(group.sums.totals.gpu_ms, CapacityHours(group, &PartitionProfile::gpus));
       }},
  };
}

}  // namespace

std::span<const FairColumn> FairColumns() {
  static const std::vector<FairColumn> columns = DeclareFairColumns();
  return columns;
}

}  // namespace effarchive
