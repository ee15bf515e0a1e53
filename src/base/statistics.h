#pragma once

#include <tsl/robin_set.h>

#include <cstdint>
#include <span>

#include "base/number.h"
#include "base/text.h"

namespace effarchive {

// The value below which `fraction` of the ascending values lie, interpolated between neighbours as spreadsheets do.
Real Quantile(std::span<const std::int64_t> ascending, double fraction);

// Counts different texts by their 64-bit hashes, so it need not keep them.
class DistinctTexts {
 public:
  void Add(std::uint64_t hash) {
    if (hashes_.find(hash) == hashes_.end()) hashes_.insert(hash);
  }
  void Add(Text text) {
    if (text) Add(text.hash());
  }
  void operator+=(const DistinctTexts& other) {
    for (const std::uint64_t hash : other.hashes_) Add(hash);
  }
  // Unknown if no text was.
  Number Count() const { return Number(std::ssize(hashes_)).IfPositive(); }

 private:
  tsl::robin_set<std::uint64_t> hashes_;
};

}  // namespace effarchive
