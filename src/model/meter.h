// What a site charges for an hour of a job, and the power that it reckons with. See docs/budgets.md and docs/usage.md.
#pragma once

#include <array>

#include "base/number.h"

namespace effarchive {

// So much for each core, GPU, GiB of memory and node that a job holds.
struct PerResource {
  std::array<Real, 4> factors;
  std::optional<bool> takes_largest;  // Of the four products, in place of their sum.
};

struct Meter {
  PerResource service_units, watts;
  Real pue, grams_per_kwh;
};

}  // namespace effarchive
