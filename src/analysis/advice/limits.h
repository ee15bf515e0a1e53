// From the needs of past runs to one limit, of memory or of time.
#pragma once

#include <cstdint>
#include <vector>

#include "base/number.h"

namespace effarchive {

// What the runs say about one limit.
struct Demand {
  std::vector<double> needs;         // Of the runs that completed.
  std::vector<double> fatal_limits;  // Of those that it killed.
  bool have_kills_begun = false;
  double least = 0;  // What the request must reach in any case.

  Real current;
  Real enough;  // What has been enough so far, which for a new shape of job is not `current`.
  bool may_fall = false, may_rise = false, is_close = false;
};

// Unknown where too few runs measured it. A limit that is near enough right stays as it is.
Number SizeMemory(const Demand& bytes, std::size_t least_runs);
Number SizeTime(const Demand& seconds, std::size_t least_runs);

// A need above this share of its limit was a close call.
inline constexpr double kCloseCall = 0.9;
std::int64_t RoundUpTo(double value, std::int64_t step);

}  // namespace effarchive
