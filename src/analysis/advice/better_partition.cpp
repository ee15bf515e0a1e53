#include "analysis/advice/better_partition.h"

namespace effarchive {
namespace {

using Reason = BetterPartition::Reason;

// Where nothing describes its nodes, what some job has had will do.
Number RoomIn(const PartitionProfile& partition, Number NodeLimits::*limit) {
  return (partition.limits.*limit).Or(partition.most_seen.*limit);
}

bool WouldLeaveNodeIdle(const PartitionProfile& partition, const Request& request) {
  constexpr std::int64_t kJobsToTell = 20;
  const bool gives_whole_nodes =
      partition.jobs_seen >= kJobsToTell && partition.fewest_cpus_seen >= RoomIn(partition, &NodeLimits::cpus);
  return gives_whole_nodes && Number(4 * request.PerNode(request.cpus)) < partition.fewest_cpus_seen * 3;
}

bool Fits(const PartitionProfile& partition, const Request& request) {
  const auto has_room = [&](Number NodeLimits::*limit, Number wanted) {
    return wanted.OrZero() <= RoomIn(partition, limit).OrZero();
  };
  const bool has_gpus = RoomIn(partition, &NodeLimits::gpus) > 0;
  return has_gpus == (request.gpus > 0) && has_room(&NodeLimits::gpus, request.PerNode(request.gpus)) &&
         has_room(&NodeLimits::cpus, request.PerNode(request.cpus)) &&
         has_room(&NodeLimits::mem_bytes, request.PerNode(request.mem_bytes)) &&
         has_room(&NodeLimits::time_limit_s, request.time_limit_s) &&
         !(partition.cpus && partition.cpus < request.cpus) && !WouldLeaveNodeIdle(partition, request);
}

Reason ReasonToMove(const PresentRun& present, const SizedRequest& sized) {
  const Request &from = present.request, &to = sized.request;
  if (from.gpus > 0 && to.gpus == 0) return Reason::kNeedsNoGpu;
  if (to != sized.wanted) return Reason::kTooLarge;
  if (!to.HasShapeOf(from) && WouldLeaveNodeIdle(*present.partition, to)) return Reason::kPartOfWholeNode;
  return to.mem_bytes < from.mem_bytes ? Reason::kOrdinaryMemory : Reason::kNone;
}

}  // namespace

BetterPartition FindBetterPartition(const Site& site, const PresentRun& present, const SizedRequest& sized) {
  BetterPartition better{ReasonToMove(present, sized)};
  if (better.reason == Reason::kNone) return better;
  const Request& request = sized.wanted;
  const auto suits_its_memory = [&](const PartitionProfile& other) {
    const double bytes_per_cpu = site.WorthAt(other, present.submit.OrZero()).bytes_per_cpu;
    return present.worth.bytes_per_cpu >= 4 * bytes_per_cpu &&
           OrNan(request.mem_bytes / request.cpus) <= 1.5 * bytes_per_cpu;
  };
  for (const PartitionProfile& other : site.partitions()) {
    const bool is_open = other.cluster == present.partition->cluster && !other.name.empty() && !other.is_exempt;
    const bool is_busier = other.jobs_seen > (better.partition ? better.partition->jobs_seen : 0);
    if (&other == present.partition || !is_open || !is_busier || !Fits(other, request)) continue;
    if (better.reason != Reason::kOrdinaryMemory || suits_its_memory(other)) better.partition = &other;
  }
  return better;
}

}  // namespace effarchive
