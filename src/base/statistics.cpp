#include "base/statistics.h"

#include <algorithm>
#include <cmath>

namespace effarchive {

Real Quantile(std::span<const std::int64_t> ascending, double fraction) {
  if (ascending.empty()) return std::nullopt;
  const double rank = fraction * static_cast<double>(ascending.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  const std::size_t above = std::min(below + 1, ascending.size() - 1);
  return std::lerp(static_cast<double>(ascending[below]), static_cast<double>(ascending[above]),
                   rank - std::floor(rank));
}

}  // namespace effarchive
