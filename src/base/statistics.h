#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "base/number.h"
#include "base/text.h"

namespace effarchive {

// The value below which `fraction` of the ascending values lie, interpolated between neighbours as spreadsheets do.
Real Quantile(const auto& ascending, double fraction) {
  if (ascending.empty()) return std::nullopt;
  const double rank = fraction * static_cast<double>(ascending.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  const std::size_t above = std::min(below + 1, ascending.size() - 1);
  return std::lerp(static_cast<double>(ascending[below]), static_cast<double>(ascending[above]),
                   rank - std::floor(rank));
}

// Counts different texts by their 64-bit hashes, so it need not keep them. A ranking asks it about every job, and may
// hold a million of these, so it is smaller and quicker than a general set.
class DistinctTexts {
 public:
  void Add(std::uint64_t hash) {
    hash |= 1;  // Zero marks a free slot.
    const std::uint64_t likely = slots_.empty() ? only_ : slots_[hash >> 1 & (slots_.size() - 1)];
    if (hash != likely) Insert(hash);
  }
  void Add(Text text) {
    if (text) Add(text.hash());
  }
  // Has the processor fetch what Add will read.
  void Prefetch(Text text) const {
    if (text && !slots_.empty()) __builtin_prefetch(&slots_[text.hash() >> 1 & (slots_.size() - 1)]);
  }
  void operator+=(const DistinctTexts& other);
  // Unknown if no text was.
  Number Count() const { return Number(count_).IfPositive(); }

 private:
  void Insert(std::uint64_t hash);
  std::uint64_t& SlotOf(std::uint64_t hash);

  std::uint64_t only_ = 0;  // Until there is a second, which most groups never have.
  std::vector<std::uint64_t> slots_;
  std::int64_t count_ = 0;
};

}  // namespace effarchive
