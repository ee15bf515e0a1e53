#include "model/totals.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <random>

namespace effarchive {
namespace {

RC_GTEST_PROP(Totals, CountAWholeJobAsTheyDoItsWholeShare, (std::uint64_t seed)) {
  std::mt19937_64 random(seed);
  const auto figure = [&]() -> Number {
    if (random() % 8 != 0) return static_cast<std::int64_t>(random() % 1'000'000);
    return std::array<Number, 4>{Number(), 0, (std::int64_t{1} << 52) - 1, std::int64_t{1} << 60}[random() % 4];
  };
  for (int i = 0; i < 50; ++i) {
    Job job;
    for (const auto member : {&Job::elapsed_s, &Job::time_limit_s, &Job::core_s, &Job::gpu_s, &Job::cpu_ms,
                              &Job::mem_alloc_bytes, &Job::mem_peak_bytes, &Job::printed_cpu_eff_milli}) {
      job.*member = figure();
    }
    job.measured_core_s = random() % 8 == 0 ? figure() : job.core_s;
    if (random() % 8 == 0) job.gpu_eff_milli = 50 * kMilli;
    Totals quick, general;
    quick.Add(job);
    general.Add(job, WholeOf(job));
    RC_ASSERT(quick == general);
  }
}

}  // namespace
}  // namespace effarchive
