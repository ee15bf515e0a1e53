// From past runs to a request. docs/advice.md gives the method.
#pragma once

#include <span>

#include "analysis/advice/history.h"

namespace effarchive {

struct SizedRequest {
  Request request;
  Request wanted;  // The same, but for the limits of its partition.
  // Whether enough runs measured each. What too few did stays as it is.
  bool has_cpus = false, has_memory = false, has_time = false;
  Number cpus_without_request;  // What its runs kept busy, where it is not known what they had.
};

// `runs` are of the present one's shape, in order of submission. A part needs `least_runs` that measured it.
SizedRequest SizeRequest(const PresentRun& present, std::span<const PastRun> runs, std::size_t least_runs);

// The longest that a run could take on fewer CPUs, which is if it kept either one busy or all.
double SecondsOn(const Request& request, const PastRun& run);
// The memory that a request of this shape must have for a run. It is asked for by the node or by the CPU, so a peak on
// the first of four nodes needs four times itself.
Number BytesOn(const Request& request, const PastRun& run);
// In cores, as a verdict counts them.
double HeldBy(const Request& request, const Worth& worth);

}  // namespace effarchive
