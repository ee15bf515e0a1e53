// What one run of a pipeline used.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "analysis/gate/metrics.h"
#include "analysis/gate/stages.h"

namespace effarchive {

struct Measurement {
  Real value;                            // Over the jobs that have it.
  const Job* worst_job = nullptr;        // The one that used the most.
  std::vector<const Job*> lacking_jobs;  // They should have it, and do not.
};

struct StageFootprint {
  std::vector<const Job*> jobs, unfinished_jobs, failed_jobs;
  PerMetric<Measurement> metrics;

  // Why its figures are not those of a whole run; empty if they are.
  std::string Obstacle() const;
  // The same, for one of them.
  std::string Obstacle(std::size_t metric) const;
};

// It points into the jobs that it was measured from.
struct Footprint {
  std::map<std::string, StageFootprint> stages;
  StageFootprint total;
};

// With `allows_failures`, a job that failed or was cancelled counts like any other.
Footprint MeasureFootprint(std::span<const Job> jobs, const StageNamer& stage_of, bool allows_failures);
// What that reads.
FieldSet FootprintFields();

// "1 job (17 TIMEOUT)", "3 jobs (17 TIMEOUT, ...)".
std::string NameSomeJobs(std::span<const Job* const> jobs);

}  // namespace effarchive
