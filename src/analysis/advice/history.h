// The past runs of a workload, as far as sizing reads them.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "model/job.h"
#include "query/filter/window.h"

namespace effarchive {

// What a job holds. Runs of different shapes say little about each other's time and memory.
struct JobShape {
  Scheduler scheduler = Scheduler::kSlurm;
  Number nodes, cpus, gpus;

  friend auto operator<=>(const JobShape&, const JobShape&) = default;
};

// A job that completed, or was killed at a limit. They sort in order of submission.
struct PastRun {
  Number submit, id, index;
  JobShape shape;
  State state = State::kUnknown;
  bool has_ranks = false;
  Number elapsed_s, time_limit_s, cpu_ms, mem_alloc_bytes;
  // The memory that the job would need if each of its nodes needed as much as those that held its peak. A request is
  // per node, so a peak on the first of four nodes needs four times itself.
  Number mem_needed_bytes;

  Real BusyCores() const;
  friend auto operator<=>(const PastRun&, const PastRun&) = default;
};

struct WorkloadHistory {
  std::int64_t jobs = 0;
  std::vector<PastRun> runs;

  void Add(const Job& job, const Share& share);
  WorkloadHistory& operator+=(const WorkloadHistory& other);
  static FieldSet Fields();

  // Sorts the runs, and keeps those that have the shape of the latest.
  void KeepLatestShape();
};

}  // namespace effarchive
