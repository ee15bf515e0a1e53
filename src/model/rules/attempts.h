#pragma once

#include <span>

#include "model/job.h"
#include "model/rules/runs.h"

namespace effarchive {

// The job that these runs, in order of time, add up to.
Job AddUp(std::span<const Run* const> runs, TextPool& texts);

// The run whose nodes, CPUs and memory stand for the job's: the last that started.
const Run& RepresentativeRun(std::span<const Run* const> runs);

}  // namespace effarchive
