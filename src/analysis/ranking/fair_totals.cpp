#include "analysis/ranking/fair_totals.h"

#include <algorithm>
#include <array>

namespace effarchive {
namespace {

constexpr std::array kFairSums{&FairTotals::reclaimable_core_ms,
                               &FairTotals::judged_core_ms,
                               &FairTotals::estimated_core_ms,
                               &FairTotals::exempt_core_ms,
                               &FairTotals::doubtful_core_ms,
                               &FairTotals::stuck_core_ms,
                               &FairTotals::failed_core_ms,
                               &FairTotals::timeout_core_ms,
                               &FairTotals::out_of_memory_core_ms,
                               &FairTotals::interrupted_core_ms,
                               &FairTotals::memory_measured_core_ms,
                               &FairTotals::idle_gpu_milli_ms,
                               &FairTotals::billing_ms,
                               &FairTotals::cost_parts_ms};

// Zero where it does not apply, but only if the amount is known.
Number OnlyIf(bool applies, Number amount) { return applies ? amount : amount * 0; }

}  // namespace

void FairTotals::Add(const Job& job, const Share& share) {
  GroupTotals::Add(job, share);
  const PartitionProfile& partition = site->PartitionOf(job);
  AddPartition(&partition);
  AddJudgement(job, share, partition);
  if (job.state != State::kUnknown) AddLosses(job, share.core_ms);
  if (job.wait_s) waits_s.push_back(*job.wait_s);
  if (spread) spread->Add(job);

  memory_measured_core_ms.Add(OnlyIf(MemoryEfficiency(job).has_value(), share.core_ms));
  if (job.gpu_eff_milli)
    idle_gpu_milli_ms.AddProduct(std::max<Number>(100 * kMilli - job.gpu_eff_milli, 0), share.gpu_ms);
  billing_ms.AddProduct(job.billing, share.elapsed_ms);
  cost_parts_ms.AddProduct(partition.rates.core_hour, share.core_ms);
  cost_parts_ms.AddProduct(partition.rates.gpu_hour, share.gpu_ms.IfPositive());
  cost_parts_ms.AddProduct(partition.rates.billing_hour * job.billing, share.elapsed_ms);
}

void FairTotals::AddJudgement(const Job& job, const Share& share, const PartitionProfile& partition) {
  const bool is_partly_measured = job.measured_core_s && !partition.is_exempt;
  const Number whole_s = is_partly_measured ? job.measured_core_s : job.core_s;
  const Number part_ms = is_partly_measured ? share.measured_core_ms : share.core_ms;
  const bool is_judged = job.reclaimable_core_s && part_ms && whole_s > 0;
  const Number judged_ms = is_judged ? part_ms : share.core_ms * 0;
  if (is_judged) {
    const auto in_window_ms = static_cast<__int128>(*job.reclaimable_core_s) * *part_ms / *whole_s;
    reclaimable_core_ms.Add(static_cast<std::int64_t>(in_window_ms));
  }
  judged_core_ms.Add(judged_ms);
  estimated_core_ms.Add(
      OnlyIf(partition.basis == PartitionProfile::Basis::kEstimate && !partition.is_exempt, judged_ms));
  exempt_core_ms.Add(OnlyIf(partition.is_exempt, share.core_ms));
  doubtful_core_ms.Add(OnlyIf(IsDoubtful(job), share.core_ms));
}

void FairTotals::AddLosses(const Job& job, Number core_ms) {
  using enum State;
  failed_core_ms.Add(OnlyIf(job.state == kFailed, core_ms));
  timeout_core_ms.Add(OnlyIf(job.state == kTimeout || job.state == kDeadline, core_ms));
  out_of_memory_core_ms.Add(OnlyIf(job.state == kOutOfMemory, core_ms));
  interrupted_core_ms.Add(OnlyIf(job.state == kNodeFail || job.state == kBootFail || job.state == kPreempted, core_ms));
  stuck_core_ms.Add(OnlyIf(site->IsStuck(job), core_ms));
}

void FairTotals::AddPartition(const PartitionProfile* partition) {
  if (std::ranges::find(partitions, partition) == partitions.end()) partitions.push_back(partition);
}

FairTotals& FairTotals::operator+=(const FairTotals& other) {
  GroupTotals::operator+=(other);
  for (const auto sum : kFairSums) this->*sum += other.*sum;
  waits_s.insert(waits_s.end(), other.waits_s.begin(), other.waits_s.end());
  for (const PartitionProfile* partition : other.partitions) AddPartition(partition);
  if (spread && other.spread) *spread += *other.spread;
  return *this;
}

FieldSet FairTotals::Fields() {
  return GroupTotals::Fields() | Site::Fields() | ArraySpread::Fields() | FindJobColumn("doubtful").needs |
         FieldSet(&Job::reclaimable_core_s, &Job::wait_s, &Job::billing);
}

}  // namespace effarchive
