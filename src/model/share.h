#pragma once

#include "model/job.h"

namespace effarchive {

// What of a job an aggregate counts. Time is in milliseconds here, so that shares lose next to nothing to rounding;
// and they are rounded so that those of adjoining windows add up to the whole exactly.
struct Share {
  Number elapsed_ms, core_ms, gpu_ms;
  Number cpu_ms, measured_core_ms;  // The second is the part of core_ms whose CPU time is known.
  bool is_repeat = false;           // The group has had another share of this job, and has counted the job.
  bool is_previous = false;         // It falls in the period that a ranking is compared with.
};

inline Share WholeOf(const Job& job) {
  return {job.elapsed_s * 1000, job.core_s * 1000, job.gpu_s * 1000, job.cpu_ms, job.measured_core_s * 1000};
}
inline constexpr FieldSet kShareFields{&Job::elapsed_s, &Job::core_s, &Job::gpu_s, &Job::cpu_ms, &Job::measured_core_s};

}  // namespace effarchive
