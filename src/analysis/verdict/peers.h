// What other jobs say about a job. No filter changes it, and no later month. It is worked out only when a job needs
// it, and any thread may ask.
#pragma once

#include <tbb/collaborative_call_once.h>

#include <map>
#include <unordered_map>

#include "analysis/verdict/months.h"
#include "query/nodes/lazy.h"

namespace effarchive {

struct ArrayNorm {
  std::int64_t completed_tasks = 0;
  Real median_elapsed_s;
};

class Peers {
 public:
  Peers(const JobSource& source, const Months& months);

  // Of the tasks that started in the job's month. There are none for a job of no array.
  ArrayNorm ArrayOf(const Job& job) const;
  // The length of the unbroken series of failures, among its user's jobs of its workload, that this job is one of,
  // as it stood at the end of the job's month.
  std::int64_t FailuresInARow(const Job& job) const;
  // For a job that ShowsWorkOfOneNode: what node metrics found for such runs of its workload on as many nodes, in its
  // month or else in the last before it.
  Number IdleNodesOfLikeRuns(const Job& job) const;

  // What those read.
  static constexpr FieldSet kFields =
      Months::kFields | FieldSet(&Job::id, &Job::cluster, &Job::user, &Job::name, &Job::state, &Job::nodes);

 private:
  const JobSource& source_;
  const Months& months_;
  std::map<SegmentKey, Lazy<std::unordered_map<std::uint64_t, ArrayNorm>>> arrays_;
  // These are wanted in the middle of a scan, whose other threads then help in place of waiting.
  mutable tbb::collaborative_once_flag streaks_once_, idle_nodes_once_;
  mutable std::unordered_map<std::uint64_t, std::int64_t> streaks_;
  mutable std::map<std::pair<std::uint64_t, std::size_t>, Number> idle_nodes_;  // By workload and month.
};

}  // namespace effarchive
