#pragma once

#include "analysis/advice/replay.h"
#include "query/scan/scan.h"
#include "query/scan/sorted_rows.h"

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

struct AdviceRequest {
  const JobSource& source;
  const Filter& filter;
  std::size_t least_runs;
  double gib_per_core;  // Weighs memory against cores.
};

// Gives `take` each workload's advice, on several threads. By their keys, those with the most to free come first, and
// those without advice last. Returns whether there was any workload.
bool Advise(const AdviceRequest& request, const std::function<void(const WorkloadAdvice&, const SortKey&)>& take);

}  // namespace effarchive
