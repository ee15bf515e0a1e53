// The figures of a job that its verdict rests on.
#pragma once

#include "analysis/verdict/peers.h"
#include "analysis/verdict/worth.h"
#include "model/job.h"

namespace effarchive {

// Samples miss spikes, so nobody can ask for less than this much of their peak.
inline constexpr double kMemoryMargin = 1.2;
inline constexpr double kNextToNoCores = 0.01;

// One that is unknown is NaN: it fails every comparison, so a rule without its evidence stays silent.
struct Evidence {
  State state;
  bool is_gpu_job;
  bool is_doubtful;  // At most one node's work is seen, and nothing tells what the others did.
  bool sat_idle;     // It did nothing at all, or it is an interactive session that did little.
  bool is_session, is_killed_for_memory, fills_its_nodes;
  double elapsed_s, allowed_s, time_limit_s, time_eff;
  double nodes, cpus, core_hours;

  InCores held, needed;
  double node_share_of_gpus;  // The cores that come with its GPUs.

  double counted_cpu_eff;  // Also where it is doubtful.
  double busy_cores, cpu_eff, load_percent;
  double needed_percent;  // Of its cores: those that were busy, or that its memory would have blocked anyway.
  double asked_percent;   // The same with the margin that a request for memory must have.
  double system_percent, balance_percent, idle_nodes, io_bytes_per_s;

  double mem_alloc_bytes, mem_need_bytes, mem_eff;
  double fullest_node_mem_eff;  // Memory is asked for by the node, and the peak may have been on one of several.
  double gpus, idle_gpus, gpu_eff, gpu_mem_eff;
  double gpu_use;  // The average; else the peak, which the average cannot have passed.
  double array_tasks, array_median_s, failures_in_a_row;

  double Hours() const { return elapsed_s / kHour; }
  // Only then are its peak and its run time what the work needs, and not a lower bound.
  bool IsComplete() const { return state == State::kCompleted; }
  bool DidNothing() const { return busy_cores < kNextToNoCores && !(gpu_use >= 2); }
};

Evidence EvidenceOf(const Job& job, const Worth& worth, const Peers& peers, double idle_gpu_eff);
// What that reads. A test fails if it reads any other field.
FieldSet EvidenceFields();

// What the job needed, within what it had: the peaks of its steps need not have come at once.
Number MemoryNeedOf(const Job& job);
// Those that held its peak. Where no step tells, it is put on as few as the CPU time allows.
Number NodesOfPeak(const Job& job);

}  // namespace effarchive
