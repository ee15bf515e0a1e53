#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "random.h"

namespace make_dump {

// One script that one user submits again and again.
struct Workload {
  std::string user, group, account, partition, qos, name;
  int nodes = 1, cpus = 0, gpus = 0, tasks = 1, srun_steps = 0;
  std::int64_t memory_mib = 0, limit_s = 0;
  double cpu_share = 0, memory_share = 0, time_share = 0;
  bool is_array = false, unique_names = false;
};

struct Step {
  std::string suffix;
  int nodes = 0, cpus = 0, tasks = 0;
  std::int64_t start = 0, elapsed_s = 0, cpu_ms = 0, task_rss_kib = 0;
  std::int64_t bytes_read = 2012;
  int pages = 0, gpu_util = 0, gpu_memory_mib = 0;
};

struct Job {
  const Workload* workload = nullptr;
  std::string name, state, exit_code = "0:0";
  std::int64_t submit = 0;
  std::optional<std::int64_t> start;  // None if it was cancelled in the queue.
  std::int64_t elapsed_s = 0, cpu_ms = 0, peak_kib = 0;
  int first_node = 0;
  std::vector<Step> steps;
};

Workload DrawWorkload(Random& random);
Job DrawJob(const Workload& workload, std::int64_t submit, Random& random);

}  // namespace make_dump
