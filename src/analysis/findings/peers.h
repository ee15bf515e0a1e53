// What other jobs say about a job. It is worked out from the whole archive, so that no filter changes a finding, and
// only when a job needs it. Any thread may ask.
#pragma once

#include <tbb/collaborative_call_once.h>

#include <map>
#include <unordered_map>

#include "query/nodes/lazy.h"
#include "query/scan/scan.h"

namespace effarchive {

struct ArrayNorm {
  std::int64_t completed_tasks = 0;
  Real median_elapsed_s;
};

class Peers {
 public:
  explicit Peers(const JobSource& source);

  // Without tasks for a job of no array.
  ArrayNorm ArrayOf(const Job& job) const;
  // The length of the unbroken series of failures, among its user's jobs of its workload, that this job is one of.
  std::int64_t FailuresInARow(const Job& job) const;

  // What those two read.
  static FieldSet Fields() { return {&Job::id, &Job::cluster, &Job::user, &Job::submit, &Job::state}; }

 private:
  const JobSource& source_;
  std::map<SegmentKey, Lazy<std::unordered_map<std::uint64_t, ArrayNorm>>> arrays_;
  // It is wanted in the middle of a scan, whose other threads then help in place of waiting.
  mutable tbb::collaborative_once_flag streaks_once_;
  mutable std::unordered_map<std::uint64_t, std::int64_t> streaks_;
};

}  // namespace effarchive
