#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/number.h"

namespace effarchive {

// The price of an hour of each, in millionths of the site's currency, so that costs add up exactly.
struct Rates {
  static constexpr double kParts = 1e6;
  Number core_hour, gpu_hour, billing_hour;

  Rates Or(const Rates& other) const {
    return {core_hour.Or(other.core_hour), gpu_hour.Or(other.gpu_hour), billing_hour.Or(other.billing_hour)};
  }
};

// The most that one job can have of each, on one node.
struct NodeLimits {
  Number cpus, mem_bytes, gpus, time_limit_s;
};
inline constexpr std::array kNodeLimits{&NodeLimits::cpus, &NodeLimits::mem_bytes, &NodeLimits::gpus,
                                        &NodeLimits::time_limit_s};

struct Hardware {
  Number cpus, mem_bytes, gpus;
};
inline constexpr std::array kHardwareResources{&Hardware::cpus, &Hardware::mem_bytes, &Hardware::gpus};

// A time that counts as capacity, in seconds since the epoch, and what there was then.
struct CapacitySpan {
  std::int64_t since, until;
  Hardware hardware;
};
using Capacity = std::vector<CapacitySpan>;  // In order of time.

inline std::span<const CapacitySpan> SpansDuring(std::int64_t since, std::int64_t until,
                                                 std::span<const CapacitySpan> all) {
  const auto first = std::ranges::upper_bound(all, since, {}, &CapacitySpan::until);
  return {first, since < until ? std::ranges::lower_bound(first, all.end(), until, {}, &CapacitySpan::since) : first};
}

// What is known of one of the scheduler's partitions, which PBS calls queues.
struct PartitionProfile {
  // Where mem_per_cpu_bytes is from.
  enum class Basis : std::uint8_t { kSettings, kListing, kEstimate };

  std::string cluster, name;
  Number cpus, gpus;         // Of all its nodes; never estimated.
  Number mem_per_cpu_bytes;  // Unknown where it is estimated, which is done month by month.
  Basis basis = Basis::kEstimate;
  Real cpus_per_gpu;        // Likewise.
  NodeLimits limits;        // Of its largest nodes; never estimated.
  double weight = 1;        // What one of its cores counts for.
  Number threads_per_core;  // Taken as 1 where it is unknown.
  Rates rates;
  bool is_exempt = false;
  Capacity capacity;
  std::shared_ptr<const Capacity> capacity_of_cluster = std::make_shared<Capacity>();

  // What its jobs have had, which serves advice and no verdict.
  NodeLimits most_seen;
  Number fewest_cpus_seen;  // On one node.
  std::int64_t jobs_seen = 0;
};

}  // namespace effarchive
