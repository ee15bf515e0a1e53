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

DistinctTexts& DistinctTexts::operator+=(const DistinctTexts& other) {
  for (const std::uint64_t hash : other.slots_) {
    if (hash != 0) AddHash(hash);
  }
  return *this;
}

void DistinctTexts::Insert(std::uint64_t hash) {
  if (5 * count_ >= slots_.size()) Grow();
  std::size_t i = hash >> 1 & mask_;
  while (slots_[i] != hash && slots_[i] != 0) i = (i + 1) & mask_;
  count_ += slots_[i] == 0;
  slots_[i] = hash;
}

void DistinctTexts::Grow() {
  DistinctTexts wider;
  wider.slots_.resize(std::max<std::size_t>(8, 4 * slots_.size()));
  wider.mask_ = wider.slots_.size() - 1;
  *this = std::move(wider += *this);
}

}  // namespace effarchive
