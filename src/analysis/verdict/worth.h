// What memory and GPUs count for beside cores, where a job ran.
#pragma once

#include <cmath>

#include "base/number.h"

namespace effarchive {

// Three amounts of one job, each as so many of its partition's cores. NaN is unknown.
struct InCores {
  double cpus, memory, gpus;

  double Largest() const { return std::fmax(cpus, std::fmax(memory, gpus)); }
};

struct Worth {
  // What comes with each on a node. NaN is unknown.
  double bytes_per_cpu = NAN, cpus_per_gpu = NAN;
  double cores_for_gpu = NAN;  // The second again, unless the site gives its GPUs a weight.
  double node_cpus = NAN;      // Of the largest node.
  double threads_per_core = 1, core_weight = 1;
  bool is_estimate = false;

  // What a request keeps from others. On nodes of several sizes, no memory blocks more cores than the largest has.
  InCores Held(double nodes, double cpus, double bytes, double gpus) const {
    const double by_memory = bytes / bytes_per_cpu;
    return {cpus, by_memory > nodes * node_cpus ? nodes * node_cpus : by_memory, gpus > 0 ? gpus * cores_for_gpu : 0};
  }
};

}  // namespace effarchive
