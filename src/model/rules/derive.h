// From records to jobs. A job is a pure function of its records: neither their order nor repeats change it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/job.h"
#include "model/rules/runs.h"

namespace effarchive {

// Raise it with any change to what the rules give: archives then work their jobs out again.
inline constexpr std::int64_t kRulesVersion = 5;

// Sees each job with the runs behind it, which last for the call only. A range is seen before it is narrowed.
using JobObserver = std::function<void(const Job& job, std::span<const Run* const> runs)>;

// The leading numbers, both included, of the jobs that are wanted.
struct NumberSpan {
  Number first = 0, last = INT64_MAX;
  bool Holds(Number number) const { return number >= first && number <= last; }
};

struct DerivedJobs {
  std::vector<Job> jobs;  // In order of id, then of time. Their texts are in the records' pools and in `texts`.
  Doubts doubts;
};

// `records` are in the order of SortRecords.
DerivedJobs DeriveJobs(RecordList records, TextPool& texts, NumberSpan wanted = {}, const JobObserver& observer = {});

}  // namespace effarchive
