// What other jobs say about a job. It is worked out from the whole archive, so that no filter changes a finding, and
// only when a job needs it. Any thread may ask.
#pragma once

#include <cstdint>
#include <memory>

#include "query/scan/scan.h"

namespace effarchive {

struct ArrayNorm {
  std::int64_t completed_tasks = 0;
  Real median_elapsed_s;
};

class Peers {
 public:
  explicit Peers(const JobSource& source);
  ~Peers();
  Peers(const Peers&) = delete;
  Peers& operator=(const Peers&) = delete;

  // Without tasks for a job of no array.
  ArrayNorm ArrayOf(const Job& job) const;
  // The length of the unbroken series of failures, among its user's jobs of its workload, that this job is one of.
  std::int64_t FailuresInARow(const Job& job) const;

  // What those two read.
  static FieldSet Fields() { return {&Job::id, &Job::cluster, &Job::user, &Job::submit, &Job::state}; }

 private:
  struct Cache;
  const JobSource& source_;
  std::unique_ptr<Cache> cache_;
};

}  // namespace effarchive
