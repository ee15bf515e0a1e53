// Scales with ticks at round values of their unit.
#pragma once

#include <string>
#include <vector>

#include "result/table.h"

namespace effarchive {

struct Axis {
  struct Tick {
    double value;
    std::string label;
  };

  double low = 0, high = 1;
  bool is_logarithmic = false;
  std::vector<Tick> ticks;

  // From 0 at `low` to 1 at `high`.
  double Share(double value) const;
};

// From zero to the first tick at or above `largest`.
Axis ValueAxis(Unit unit, double largest);
// Exactly from `low` to `high`, for times and other places along a line.
Axis SpanAxis(Unit unit, double low, double high);
// Whole powers of ten around two positive values.
Axis LogarithmicAxis(double low, double high);

// In a few characters: 250, 1.2k, 34M.
std::string CompactNumber(double value);

}  // namespace effarchive
