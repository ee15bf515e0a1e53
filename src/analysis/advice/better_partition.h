#pragma once

#include "analysis/advice/sizing.h"

namespace effarchive {

struct BetterPartition {
  enum class Reason : std::uint8_t { kNone, kNeedsNoGpu, kTooLarge, kPartOfWholeNode, kOrdinaryMemory };
  Reason reason = Reason::kNone;
  const PartitionProfile* partition = nullptr;  // Null where none is known to fit.
};

// Of the cluster's partitions that fit the request better than the present one, the one with the most jobs.
BetterPartition FindBetterPartition(const Site& site, const PresentRun& present, const SizedRequest& sized);

}  // namespace effarchive
