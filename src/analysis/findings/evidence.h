#pragma once

#include "analysis/findings/peers.h"
#include "model/job.h"

namespace effarchive {

// The figures of a job that rules read. One that is unknown, or that the job was too short to show, is NaN: it fails
// every comparison, so a rule without its evidence stays silent.
struct Evidence {
  State state;
  bool is_gpu_job;
  double elapsed_s, time_limit_s, time_eff;
  double nodes, cpus, core_hours;

  double busy_cores, cpu_eff, load_percent;
  double needed_percent;  // Of its cores: those that were busy, or that its memory would have blocked anyway.
  double system_percent, balance_percent, idle_nodes, io_bytes_per_s;

  double mem_alloc_bytes, mem_peak_bytes, mem_eff;
  double gpus, idle_gpus, gpu_eff, gpu_mem_eff;
  double array_tasks, array_median_s, failures_in_a_row;

  double Hours() const { return elapsed_s / kHour; }
  // Only then are its peak and its run time what the work needs, and not a lower bound.
  bool IsComplete() const { return state == State::kCompleted; }
};

Evidence EvidenceOf(const Job& job, const Peers& peers, double min_elapsed_s, double idle_gpu_eff);
// What that reads. A test fails if it reads any other field.
FieldSet EvidenceFields();

}  // namespace effarchive
