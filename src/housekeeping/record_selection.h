// Which records `forget` removes. Users name jobs, but the archive holds records, and most of those (steps, logs, rows
// with only a raw id) do not say whose they are.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "archive/derivation.h"
#include "housekeeping/sieve.h"
#include "model/input_set.h"

namespace effarchive {

struct RecordSelection {
  std::vector<bool> goes;  // For each of a segment's records, in the order of LoadRecords.
  bool has_change = false;
};

// The same for a job as long as no new record changes when or whose it was.
std::uint64_t IdentityOf(const Job& job);

// A job that goes whole has no `runs`. Of one that stays, this is the job that the runs which go add up to.
using GoingVisitor = std::function<void(const Job& job, std::int64_t runs)>;

struct JobChoice {
  const Sieve& sieve;  // A record that belongs to no job is tested as one, without runs.
  // Asked last, of what would be shown to a GoingVisitor.
  std::function<bool(const Job& job)> spares;
};

// Both show `on_going` what goes of the segment's own jobs, and change nothing.
RecordSelection SelectByJobs(const Archive& archive, const Segment& segment, Derivation& derivation,
                             const JobChoice& choice, const GoingVisitor& on_going);
// What no other inputs than these held.
RecordSelection SelectByInputs(Derivation& derivation, const std::set<InputId>& inputs, const GoingVisitor& on_going);

}  // namespace effarchive
