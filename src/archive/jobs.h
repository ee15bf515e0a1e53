// The stored jobs, which are a cache of what the rules make of the records.
#pragma once

#include <functional>
#include <span>

#include "archive/archive.h"

namespace effarchive {

// Gives `visit` a partition's jobs in order, a few at a time, with at least `fields` filled in. Their texts go into
// `texts`. It may change only fields that are not stored, and those it must set for every job or for none.
// If the rules have changed since the jobs were stored, they are derived afresh.
void ReadJobs(const Archive& archive, PartitionKey key, FieldSet fields, TextPool& texts,
              const std::function<void(std::span<Job>)>& visit);

// Stores the jobs, and notes them in `partition`.
void WriteJobs(Archive& archive, const DerivedJobs& derived, Partition& partition);

}  // namespace effarchive
