// How many nodes, tasks, CPUs and GPUs a workload needs.
#pragma once

#include <span>

#include "analysis/advice/history.h"

namespace effarchive {

// The present request with no more of those than the runs used. Its memory and time are as they were.
Request SizeShape(const PresentRun& present, std::span<const PastRun> runs, std::size_t least_runs);

// Advice changes nothing that no rule asks for. One run is enough to raise a limit, and it takes a quarter of them to
// lower anything.
bool AnyShows(std::span<const PastRun> runs, RuleSet rules);
bool ManyShow(std::span<const PastRun> runs, RuleSet rules);

std::int64_t CpusToKeepBusy(double busy_cores, double threads_per_core);

}  // namespace effarchive
