// The past runs of a workload, as far as sizing reads them.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/verdict/judge.h"
#include "model/scheduler.h"

namespace effarchive {

// A job that shows what its work needs: it completed, was killed at a limit, or is a session that was closed.
struct PastRun {
  Number submit, id, index;
  const PartitionProfile* partition = nullptr;
  Scheduler scheduler = Scheduler::kSlurm;
  bool is_complete = false, ran_out_of_memory = false, ran_out_of_time = false;
  bool has_cpu_time = false, sat_idle = false, is_doubtful = false;
  bool has_idle_tasks = false;
  Request request;
  RuleSet signs, findings;  // Of its verdict.

  Number elapsed_s;  // Of the last attempt, which did the work.
  Number mem_need_bytes, nodes_of_peak, narrow_step_bytes;
  Number working_nodes, working_gpus;  // Where each was measured.
  Number least_nodes, least_gpus;      // Those, or else the fewest that could have done its work.
  Real busy_cores;

  auto Order() const { return std::tuple(submit, id, index, partition); }
  // Runs of different shapes say little about each other's time and memory. Tasks may land on any number of nodes.
  bool HasShapeOf(const PastRun& other) const {
    const auto size = [](const PastRun& run) {
      return std::tuple(run.partition, run.scheduler, run.request.cpus, run.request.gpus);
    };
    return size(*this) == size(other) &&
           (request.nodes == other.request.nodes || (request.tasks && request.tasks == other.request.tasks));
  }
};

// The run whose request is to be changed, with what is kept of it alone.
struct PresentRun : PastRun {
  Worth worth;
  std::string gpu_type;  // Empty unless it had one type.
  std::string request_names;
  const Acceptance* acceptance = nullptr;
  bool is_memory_form_known = false;
  bool are_nodes_known = true;  // Or it is small enough to have had one.
  bool is_asked_about = false;
};
PresentRun PresentRunOf(const Job& job, const Verdict& verdict, const Site& site);

struct WorkloadHistory {
  const Judge* judge;
  std::int64_t jobs = 0, jobs_without_use = 0;
  std::vector<PastRun> runs;
  PresentRun latest;

  void Add(const Job& job, const Share& share);
  WorkloadHistory& operator+=(const WorkloadHistory& other);
  static FieldSet Fields();

  // Sorts the runs, and keeps those that have the shape of `latest`.
  void KeepLatestShape();
};

}  // namespace effarchive
