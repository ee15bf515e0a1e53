// What a group of jobs adds up to for an allocation review, beyond what every report has.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/ranking/report.h"
#include "analysis/verdict/site.h"
#include "query/group/array_spread.h"

namespace effarchive {

// Time is in milliseconds, as in Totals.
struct FairTotals : GroupTotals {
  const Site* site = nullptr;

  // judged_core_ms is the part of core_ms of which the reclaimable part is known.
  Sum reclaimable_core_ms, judged_core_ms, estimated_core_ms, exempt_core_ms;
  Sum doubtful_core_ms, stuck_core_ms;
  Sum failed_core_ms, timeout_core_ms, out_of_memory_core_ms, interrupted_core_ms;
  Sum memory_measured_core_ms, idle_gpu_milli_ms;
  Sum billing_ms, cost_parts_ms;
  std::vector<std::int64_t> waits_s;
  std::vector<const PartitionProfile*> partitions;
  std::optional<ArraySpread> spread;

  void Add(const Job& job, const Share& share);
  FairTotals& operator+=(const FairTotals& other);
  static FieldSet Fields();

 private:
  void AddJudgement(const Job& job, const Share& share, const PartitionProfile& partition);
  void AddLosses(const Job& job, Number core_ms);
  void AddPartition(const PartitionProfile* partition);
};

}  // namespace effarchive
