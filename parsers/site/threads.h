#pragma once

#include "base/number.h"

namespace effarchive {

// How many of Slurm's CPUs share a core. On a node with several threads to a core, a site may count either as its
// CPUs (slurm.conf, CPUs). Where the cores are unknown, the threads are taken to count if they can.
constexpr Number CpusPerCore(Number cpus, Number cores, Number threads_per_core) {
  if (threads_per_core <= 1) return threads_per_core.IfPositive();
  const bool counts_threads = cores ? cpus > cores : cpus / threads_per_core * threads_per_core == cpus;
  return counts_threads ? threads_per_core : 1;
}

}  // namespace effarchive
