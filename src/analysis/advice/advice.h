#pragma once

#include <vector>

#include "analysis/advice/replay.h"
#include "query/scan/scan.h"
#include "result/table.h"

namespace effarchive {

struct WorkloadAdvice {
  Row key;  // User, workload and partition.
  std::int64_t jobs = 0;
  std::int64_t runs = 0, out_of_memory = 0, timeouts = 0;  // Those that it was learnt from, and how some ended.
  PastRun latest;
  SizedRequest request;
  Replay savings, back_test;

  bool Exists() const { return request.mem_bytes || request.time_limit_s; }
  bool ChangesRequest() const;
};

// One for each workload: first those with the most to free, where `gib_per_core` weighs memory against cores, and last
// those without advice.
std::vector<WorkloadAdvice> Advise(const JobSource& source, const Filter& filter, std::size_t least_runs,
                                   double gib_per_core);

}  // namespace effarchive
