#pragma once

#include <cmath>

#include "model/job.h"

namespace effarchive {

// What of a job an aggregate counts. Time is in milliseconds here, so that shares lose next to nothing to rounding;
// and they are rounded so that those of adjoining windows add up to the whole exactly.
struct Share {
  Number elapsed_ms, core_ms, gpu_ms;
  Number cpu_ms, measured_core_ms;   // The second is the part of core_ms whose CPU time is known.
  std::int64_t earlier_core_ms = 0;  // What the job had held before this share began.
  bool is_repeat = false;            // The group has had another share of this job, and has counted the job.
  bool is_previous = false;          // It falls in the period that a ranking is compared with.
};

inline Share WholeOf(const Job& job) {
  return {job.elapsed_s * 1000, job.core_s * 1000, job.gpu_s * 1000, job.cpu_ms, job.measured_core_s * 1000};
}
// A verdict gives its figures as parts of the job's time, so that they hold for any share of it.
inline constexpr double kPartsInWhole = 1e12;
inline Number AsParts(double fraction) {
  return fraction >= 0 && fraction < 1e6 ? Number(std::llrint(fraction * kPartsInWhole)) : Number();
}
inline Number PartOfTime(Number parts, Number ms) {
  const double part = OrNan(parts) / kPartsInWhole * OrNan(ms);
  return part >= 0 && part < 9e18 ? Number(std::llrint(part)) : Number();
}
// The core time that a verdict is about.
inline Number JudgedCoreMs(const Job& job, const Share& share) {
  return job.measured_core_s ? share.measured_core_ms : share.core_ms;
}

inline constexpr FieldSet kShareFields{&Job::elapsed_s, &Job::core_s, &Job::gpu_s, &Job::cpu_ms, &Job::measured_core_s};

}  // namespace effarchive
