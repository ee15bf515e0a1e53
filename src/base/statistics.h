#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/number.h"
#include "base/text.h"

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
    if (slots_.empty() || slots_[hash >> 1 & mask_] != hash) Insert(hash);
  }
  void Insert(std::uint64_t hash);
  void Grow();

  std::vector<std::uint64_t> slots_;
  std::size_t mask_ = 0, count_ = 0;
};

}  // namespace effarchive
