// Which records `forget` removes. Users name jobs, but the archive holds records, and most of those (steps, logs, rows
// with only a raw id) do not say whose they are.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "archive/store/archive.h"
#include "model/input_set.h"

namespace effarchive {

struct RecordSelection {
  std::vector<bool> goes;  // For each of a segment's records, in the order of LoadRecords.
  bool has_change = false;
};

// The same for a job as long as no new record changes when or whose it was.
std::uint64_t IdentityOf(const Job& job);

// Both show `on_job` each job of the segment that goes, and change nothing.

// A record that belongs to no job is tested as one, without runs.
using JobTest = std::function<bool(const Job& job, std::span<const Run* const> runs)>;
RecordSelection SelectByJobs(const Archive& archive, SegmentKey key, const JobTest& goes,
                             const std::function<void(const Job&)>& on_job);
// What no other inputs than these held.
RecordSelection SelectByInputs(const Archive& archive, SegmentKey key, const std::set<InputId>& inputs,
                               const std::function<void(const Job&)>& on_job);

}  // namespace effarchive
