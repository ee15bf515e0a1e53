// One row of a ranking, before it is a row of a table: a group of jobs and its figures.
#pragma once

#include <memory>

#include "analysis/analysed_archive.h"
#include "query/group/group_finder.h"
#include "query/group/tally.h"
#include "query/nodes/node_use.h"
#include "query/scan/sorted_rows.h"

namespace effarchive {

struct Group : Tally {
  // Only one that is ranked is asked to waste less, and only one that is efficient has nothing at all to change.
  enum class Standing : std::uint8_t {
    kRanked,
    kUnjudged,
    kExempt,
    kAccepted,
    kLittleUse,
    kMended,
    kNoClearCause,
    kMostlyWellUsed,
    kEfficient
  };

  GroupId id;
  // The same group in the period that it is compared with, if it had jobs then; and all the jobs of that period.
  std::shared_ptr<Group> previous;
  const Group* all_previous = nullptr;
  const Group* all = nullptr;  // Of this period, where a column needs it.

  NodeUse nodes;

  // Finish sets these.
  Standing standing = Standing::kUnjudged;
  Number rank;                                   // 1 for every group that deserves one, until they are put in order.
  Real capacity_core_hours, capacity_gpu_hours;  // Unknown unless the group is of whole partitions or clusters.

  [[gnu::always_inline]] void Add(const Job& job, const Share& share) {
    (share.is_previous ? Previous() : *this).Tally::Add(job, share);
  }
  Group& operator+=(const Group& other);
  // After the last job. A total has no keys.
  void Finish(const AnalysedArchive& archive, const GroupKeys& keys = {}, Window period = {});

  // The first key's.
  std::string_view name() const { return TextOf(id.cells.front()); }
  bool HasJobs() const { return totals.jobs > 0; }

  Real CoreHours() const { return totals.AmountOf("core_ms"); }
  Real GpuHours() const { return totals.AmountOf("gpu_ms"); }
  Real IdleCoreHours() const { return totals.AmountOf("idle_core_ms"); }
  Real ReclaimableCoreHours() const { return totals.AmountOf("reclaimable_core_ms"); }
  Real HeldHours() const { return totals.AmountOf("held_ms"); }
  Real WastedHours() const { return totals.AmountOf("wasted_ms"); }
  Real WastedGpuHours() const { return totals.AmountOf("wasted_gpu_ms"); }
  Real LostCoreHours() const;

  // Percentages.
  Real CpuEfficiency() const { return totals.PercentOf("cpu_ms", "measured_core_ms"); }
  Real MemoryEfficiency() const { return totals.PercentOf("peak_byte_ms", "held_byte_ms"); }
  Real TimeEfficiency() const { return totals.PercentOf("limited_elapsed_ms", "limit_ms"); }
  Real GpuEfficiency() const;
  Real WastedShare() const { return totals.PercentOf("wasted_ms", "judged_held_ms"); }
  Real ExplainedShare() const { return totals.PercentOf("explained_ms", "judged_held_ms"); }
  Real ReclaimableShare() const { return totals.PercentOf("reclaimable_core_ms", "judged_core_ms"); }
  Real ShareWithKnownWaste() const { return totals.PercentOf("judged_held_ms", "held_ms"); }
  Real JudgedShare() const { return totals.PercentOf("judged_core_ms", "core_ms"); }
  Real CpuCoverage() const { return (totals["measured_core_ms"] + Number(0)).PercentOf(totals["core_ms"]); }
  Real MemoryCoverage() const { return totals.PercentOf("memory_measured_core_ms", "core_ms"); }
  Real GpuCoverage() const { return (totals["measured_gpu_ms"] + Number(0)).PercentOf(totals["gpu_ms"]); }
  Real ShareOfCpuCapacity() const { return ShareOfCapacity(counted_core_ms, capacity_core_hours); }
  Real ShareOfGpuCapacity() const { return ShareOfCapacity(counted_gpu_ms, capacity_gpu_hours); }
  Real MedianWait() const { return Quantile(waits_s, 0.5); }
  Real LongWait() const { return Quantile(waits_s, 0.95); }
  bool IsDoubtful() const { return totals.PercentOf("doubtful_core_ms", "core_ms") > 25; }
  bool RestsOnEstimate() const { return totals["estimated_core_ms"].Hours() > 0; }
  // What its figures should not be trusted for, and why it has no rank: for programs, and in plain words.
  std::string Note() const { return Marks(0); }
  std::string Remark() const { return Marks(1); }

  // By idle core-hours; or by rank, and then by waste. Groups that have vanished come last.
  SortKey& AddOrder(bool is_fair, SortKey& key) const;

 private:
  Group& Previous();
  std::string Marks(std::size_t wording) const;
  void SetCapacity(const GroupKeys& keys, Window window);
  static Real ShareOfCapacity(Sum held_ms, Real hours) {
    return hours ? held_ms.In(1000.0 * kHour * *hours / 100) : hours;
  }
};

// What the standing, the note and the fair order read.
inline constexpr Needs kNeedsOfRank{
    SetOf({"core_ms", "idle_core_ms", "held_ms", "wasted_ms", "judged_held_ms", "explained_ms", "jobs_to_change",
           "new_judged_held_ms", "new_explained_ms", "new_less_old_elapsed_ms", "reclaimable_core_ms", "judged_core_ms",
           "exempt_core_ms", "accepted_core_ms", "estimated_core_ms", "doubtful_core_ms"})};

// Whether the waste is that of jobs from before the window, and what has run since, for longer, is in order. The totals
// need kNeedsOfRank.
bool HasMended(const Totals& totals, const RankingSettings& settings);

// As many whole months before a window of whole months, and as long a time before any other. Throws an Error unless the
// window has both ends.
Window PreviousWindow(Window window, Zone zone);

}  // namespace effarchive
