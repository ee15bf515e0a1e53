// Prometheus has values at moments, as unevenly as it scraped them. The archive keeps means over even steps.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/series.h"

namespace effarchive {

struct Point {
  double moment;  // Seconds since the epoch.
  double value;   // NaN where a series went stale.
};

// A number, or NaN for `NaN` and `+Inf`.
std::optional<double> ParsePointValue(std::string_view text);

// The usual time between points, in whole seconds. They are in order, and at least two.
std::int64_t UsualStep(std::span<const Point> points);

// Whether scrapes are missing before the point at `index`, which is not the first. It allows for an interval that
// changes.
bool FollowsGap(std::span<const Point> points, std::size_t index, std::int64_t step_s);

// Even steps from some moment on.
struct TimeGrid {
  std::int64_t start = 0, step_s = 1;

  // Calls `visit(step, seconds)` for each step that the time from `from` to `until` covers a part of. Scrapes come a
  // little early or late, so moments are rounded to the second.
  void Spread(double from, double until, auto visit) const {
    const std::int64_t last = std::llround(until) - start;
    for (std::int64_t at = std::max<std::int64_t>(std::llround(from) - start, 0); at < last;) {
      const std::int64_t step = at / step_s, next = std::min(last, (step + 1) * step_s);
      visit(static_cast<std::size_t>(step), static_cast<double>(next - at));
      at = next;
    }
  }
};

// Each value stands for the time since the one before it, or after a gap for one step. The series have no names yet.
std::vector<Series> EvenOutGauge(std::span<const Point> points, double scale);

}  // namespace effarchive
