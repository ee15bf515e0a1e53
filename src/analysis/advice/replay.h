#pragma once

#include <cstdint>
#include <span>

#include "analysis/advice/sizing.h"

namespace effarchive {

// What a request would have done to runs that completed.
struct Replay {
  std::int64_t runs = 0, killed = 0;
  // Over those that it would not have killed, and below zero where it asks for more. The first is of what they held.
  Real freed_hours, freed_core_hours, freed_gib_hours, freed_gpu_hours;
};

Replay ReplayRequest(const SizedRequest& sized, const Worth& worth, std::span<const PastRun> runs);

// Sizes a request from the earlier three quarters of the runs, and replays it on the rest.
// It has no runs if the earlier ones are too few.
Replay BackTest(PresentRun present, std::span<const PastRun> runs, std::size_t least_runs);

}  // namespace effarchive
