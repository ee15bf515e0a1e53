#pragma once

#include <string>

#include "base/number.h"

namespace effarchive {

// What a scheduler's listing says about one node of one partition. A node of three partitions is three of these.
struct ListedNode {
  std::string host;
  std::string partition;  // Empty for a PBS node that is tied to no queue.
  Number cpus, mem_bytes, gpus, threads_per_core;
  Number time_limit_s;  // The partition's.

  friend bool operator==(const ListedNode&, const ListedNode&) = default;
};

}  // namespace effarchive
