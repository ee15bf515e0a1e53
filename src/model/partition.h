#pragma once

#include <cstdint>
#include <string>

#include "base/number.h"

namespace effarchive {

// The price of an hour of each, in millionths of the site's currency, so that costs add up exactly.
struct Rates {
  static constexpr double kParts = 1e6;
  Number core_hour, gpu_hour, billing_hour;
};

// What is known of one of the scheduler's partitions, which PBS calls queues.
struct PartitionProfile {
  // Where mem_per_cpu_bytes is from.
  enum class Basis : std::uint8_t { kSettings, kListing, kEstimate };

  std::string cluster, name;
  Number cpus, gpus;  // Of all its nodes; never estimated.
  Number mem_per_cpu_bytes;
  Basis basis = Basis::kEstimate;
  Number threads_per_core;  // Taken as 1 where it is unknown.
  Rates rates;
  bool is_exempt = false;

  bool RestsOnEstimate() const { return basis == Basis::kEstimate && !is_exempt; }
};

}  // namespace effarchive
