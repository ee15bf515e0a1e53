#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace effarchive {

// One metric of one node at one resolution. Sample i is the mean over (start + i * step_s, start + (i + 1) * step_s].
struct Series {
  std::string host;    // Lower case.
  std::string metric;  // Ganglia's name and unit.
  std::int64_t start = 0;
  std::int64_t step_s = 0;
  std::vector<double> samples;  // NaN is a gap.
};

}  // namespace effarchive
