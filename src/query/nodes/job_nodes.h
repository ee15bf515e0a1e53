// What is known of a job on each of its nodes, from jobstats and from the nodes' series.
#pragma once

#include <optional>
#include <vector>

#include "model/node_usage.h"
#include "query/nodes/join.h"

namespace effarchive {

struct JobNode {
  // Only the name, where jobstats and its kin did not measure it.
  NodeUsage usage;
  Number usage_s;  // The length of the run that they measured.

  std::optional<std::size_t> series;  // Its number in the catalogue.
  std::vector<Window> stays;
  std::int64_t held_s = 0;
  NodeJoin::TimeAlone alone;
  bool holds_all_gpus = false;

  bool is_idle = false;  // It did next to nothing while another of the job's nodes worked.

  bool IsShared() const { return alone.shared_s > 0 && 2 * alone.shared_s >= held_s; }
  // The mean of a figure taken while the job was alone, if that can stand for the job.
  Real MeanOf(const SampleSum& measure) const {
    return !IsShared() && measure.SpeaksFor(held_s) ? measure.Mean() : std::nullopt;
  }
  Real CpuEfficiency() const;
  Real MemoryEfficiency() const;
  // By the best source that there is: jobstats, else CPU use, else load.
  Real BusyCpus(const Job& job) const;
  // The job's own: those that jobstats lists, else, on a node that it had to itself, those that Torque names,
  // or all if it held them all.
  std::vector<GpuUsage> Gpus() const;
};

Real GpuMemoryEfficiency(const GpuUsage& gpu);
// One of a node's GPUs as its series show it, whoever used it.
GpuUsage UsageOfGpu(std::size_t number, const GpuActivity& activity);

// In the order of its host lists.
std::vector<JobNode> NodesOfJob(const Job& job, const NodeJoin& join);
// What that reads.
FieldSet JobNodeFields();

}  // namespace effarchive
