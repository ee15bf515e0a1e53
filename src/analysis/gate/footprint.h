// What one run of a pipeline used.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analysis/gate/metrics.h"
#include "analysis/gate/stages.h"
#include "query/scan/scan.h"

namespace effarchive {

struct PipelineRun {
  std::string name;
  std::unique_ptr<JobList> list = std::make_unique<JobList>();
  std::int64_t rejected_lines = 0;  // Each may have been a job of the run.
  bool allows_failures = false;     // Then a job that failed or was cancelled counts like any other.
};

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

// See MakeStageNamer.
Footprint MeasureFootprint(const PipelineRun& run, const std::string& stage_pattern);
// What that reads.
FieldSet FootprintFields();

// "1 job (17 TIMEOUT)", "3 jobs (17 TIMEOUT, ...)".
std::string NameSomeJobs(std::span<const Job* const> jobs);

}  // namespace effarchive
