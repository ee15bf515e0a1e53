// From records to jobs. A job is a pure function of its records: neither their order nor repeats change it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/job.h"
#include "model/rules/runs.h"

namespace effarchive {

// Raise it with any change to what the rules give: archives then work their jobs out again.
inline constexpr std::int64_t kRulesVersion = 6;

// Sees each job with the runs behind it, which last for the call only. A range is seen before it is narrowed.
using JobObserver = std::function<void(const Job& job, std::span<const Run* const> runs)>;

struct DerivedJobs {
  std::vector<Job> jobs;  // In order of id, then of time. Their texts are in the records' pools and in `texts`.
  Doubts doubts;
};

// `records` are in the order of SortRecords, and are all that bear on their jobs.
DerivedJobs DeriveJobs(RecordList records, TextPool& texts, const JobObserver& observer = {});

// The middle part of that, for callers who cannot hold all that bears on a job: the raw ids have been resolved, and
// the ranges are still to be narrowed.
void AddJobsOfIds(RecordList records, TextPool& texts, const JobObserver& observer, DerivedJobs& derived);

// Calls `take` with the runs of each job that the runs of one id make.
void ForEachJobOfId(std::span<const Run> runs, const std::function<void(std::span<const Run* const>)>& take);

}  // namespace effarchive
