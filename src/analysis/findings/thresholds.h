#pragma once

#include <string>
#include <vector>

#include "base/number.h"

namespace effarchive {

// Where each rule draws its line. The table of rules gives these their names in the site's settings.
struct Thresholds {
  // Slurm samples usage every 30 seconds by default, so a shorter job shows little but its start-up.
  double min_elapsed_s = 60;
  // What costs in memory and GPUs count for, so that one ranking can hold them all.
  double gib_per_core = 4, cores_per_gpu = 16;
  std::vector<std::string> disabled;

  double low_cpu_eff = 75, stalled_cpu_eff = 75;
  double serial_least_cores = 0.7, serial_most_cores = 1.1;
  double oversubscribed_cpu_eff = 105, oversubscribed_load_percent = 120;
  double imbalanced_percent = 50;
  double system_percent = 30;
  double io_cpu_eff = 50, io_bytes_per_s = 20 * kMiB;

  double low_mem_eff = 50, unused_mem_bytes = 256 * kMiB, tight_mem_eff = 80;
  double low_time_eff = 25, unused_time_s = 30 * kMinute;
  double idle_gpu_eff = 2, low_gpu_mem_eff = 25;

  double tiny_array_tasks = 10, tiny_median_s = 2 * kMinute;
  double straggler_array_tasks = 5, straggler_factor = 3, straggler_delay_s = 5 * kMinute;
  double failures_in_a_row = 3;
};

}  // namespace effarchive
