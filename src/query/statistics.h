#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/number.h"
#include "model/text.h"

namespace effarchive {

// The value below which `fraction` of the ascending values lie, interpolated between neighbours as spreadsheets do.
Real Quantile(std::span<const std::int64_t> ascending, double fraction);

// Counts different texts by their 64-bit hashes, so it need not keep them.
class DistinctTexts {
 public:
  void Add(Text text) {
    if (text) AddHash(text.hash() | 1);
  }
  DistinctTexts& operator+=(const DistinctTexts& other);
  // Unknown if no text was.
  Number Count() const { return Number(static_cast<std::int64_t>(count_)).IfPositive(); }

 private:
  void AddHash(std::uint64_t hash) {
    if (5 * count_ >= slots_.size()) Grow();
    const std::size_t mask = slots_.size() - 1;
    std::size_t i = hash >> 1 & mask;
    while (slots_[i] != hash && slots_[i] != 0) i = (i + 1) & mask;
    count_ += slots_[i] == 0;
    slots_[i] = hash;
  }
  void Grow();

  std::vector<std::uint64_t> slots_;
  std::size_t count_ = 0;
};

}  // namespace effarchive
