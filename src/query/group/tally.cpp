#include "query/group/tally.h"

namespace effarchive {

FieldSet Needs::Fields() const {
  FieldSet fields = FieldsOf(sums);
  if (Has(kUsers)) fields |= &Job::user;
  if (Has(kWaits)) fields |= &Job::wait_s;
  if (Has(kSpread)) fields |= {&Job::state, &Job::start, &Job::mem_peak_bytes};
  if (Has(kPartitions)) fields |= WindowFields() | &Job::profile;
  if (Has(kSpan)) fields |= WindowFields();
  return fields;
}

GroupingPlan Needs::Plan(GroupKeys keys, Window window) const {
  constexpr std::size_t kBytesOfFewValues = 200;
  return {std::move(keys), window, Fields(), kBytesOfFewValues,
          sizeof(std::int64_t) * (Has(kWaits) + 2 * Has(kSpread))};
}

void Tally::AddOtherParts(const Job& job, const Share& share) {
  if (needs.Has(Needs::kWaits) && job.wait_s && !share.is_repeat) waits_s.push_back(*job.wait_s);
  if (needs.Has(Needs::kSpread) && !IsLive(job.state) && !share.is_repeat) {
    if (job.elapsed_s > 0 || (job.elapsed_s && job.start)) elapsed_s.push_back(*job.elapsed_s);
    if (job.mem_peak_bytes) peak_bytes.push_back(*job.mem_peak_bytes);
  }
  if (needs.Has(Needs::kPartitions)) {
    AddPartition(job.profile);
    AddCountedTime(job, share);
  }
  if (const std::optional<Window> span = needs.Has(Needs::kSpan) ? SpanOf(job) : std::nullopt) {
    first_moment = MinKnown(first_moment, span->since);
    last_moment = std::max<Number>(last_moment, span->until - 1);
  }
}

// A share and a span each take a stretch of the job's core time, and what counts is where those overlap.
void Tally::AddCountedTime(const Job& job, const Share& share) {
  const Window ran = SpanOf(job).value_or(Window{0, 0});
  const Window own{share.earlier_core_ms, share.earlier_core_ms + share.core_ms.OrZero()};
  std::int64_t core_ms = 0;
  for (const CapacitySpan& span : SpansDuring(ran.since, ran.until, job.profile->capacity)) {
    const Share part = ShareIn(job, {span.since, span.until}).value_or(Share());
    core_ms += own.Within({part.earlier_core_ms, part.earlier_core_ms + part.core_ms.OrZero()}).Seconds();
  }
  counted_core_ms += share.core_ms * 0 + core_ms;
  counted_gpu_ms += core_ms == own.Seconds()
                        ? share.gpu_ms
                        : PartOfTime(AsParts(OrNan(Number(core_ms)) / OrNan(share.core_ms)), share.gpu_ms);
}

void Tally::AddPartition(const PartitionProfile* partition) {
  if (std::ranges::find(partitions, partition) == partitions.end()) partitions.push_back(partition);
}

Tally& Tally::operator+=(const Tally& other) {
  const auto append = [&](Needs::Part part, auto& own, const auto& more) {
    if (needs.Has(part)) own.insert(own.end(), more.begin(), more.end());
  };
  totals += other.totals;
  users += other.users;
  append(Needs::kWaits, waits_s, other.waits_s);
  append(Needs::kSpread, elapsed_s, other.elapsed_s);
  append(Needs::kSpread, peak_bytes, other.peak_bytes);
  for (const PartitionProfile* partition : other.partitions) AddPartition(partition);
  counted_core_ms += other.counted_core_ms;
  counted_gpu_ms += other.counted_gpu_ms;
  first_moment = MinKnown(first_moment, other.first_moment);
  last_moment = std::max(last_moment, other.last_moment);
  return *this;
}

}  // namespace effarchive
