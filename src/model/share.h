#pragma once

#include "model/job.h"

namespace effarchive {

// What of a job an aggregate counts. Time is in milliseconds here, so that shares lose next to nothing to rounding;
// and they are rounded so that those of adjoining windows add up to the whole exactly.
struct Share {
  Number elapsed_ms, core_ms, gpu_ms;
  Number cpu_ms, measured_core_ms;  // The second is the part of core_ms whose CPU time is known.
};

inline Share WholeOf(const Job& job) {
  return {job.elapsed_s * 1000, job.core_s * 1000, job.gpu_s * 1000, job.cpu_ms, job.measured_core_s * 1000};
}

}  // namespace effarchive
