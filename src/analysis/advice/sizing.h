// From past runs to a request. docs/advice.md gives the method.
#pragma once

#include <span>

#include "analysis/advice/history.h"
#include "model/scheduler.h"

namespace effarchive {

// `runs` are of one shape, in order of submission. A part needs `least_runs` that measured it.
SizedRequest SizeRequest(std::span<const PastRun> runs, std::size_t least_runs);

// The longest that a run could take on fewer CPUs, which is if it kept either one busy or all.
double SecondsOn(Number cpus, const PastRun& run);

}  // namespace effarchive
