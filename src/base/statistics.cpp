#include "base/statistics.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace effarchive {

void DistinctTexts::operator+=(const DistinctTexts& other) {
  if (other.only_ != 0) Add(other.only_);
  for (const std::uint64_t hash : other.slots_) {
    if (hash != 0) Add(hash);
  }
}

void DistinctTexts::Insert(std::uint64_t hash) {
  if (count_ > 0 && 3 * count_ >= 2 * std::ssize(slots_)) {
    const std::size_t size = std::max<std::size_t>(16, 2 * slots_.size());
    if (slots_.empty()) slots_ = {std::exchange(only_, 0)};
    for (const std::uint64_t known : std::exchange(slots_, std::vector<std::uint64_t>(size))) {
      if (known != 0) SlotOf(known) = known;
    }
  }
  count_ += std::exchange(count_ == 0 ? only_ : SlotOf(hash), hash) == 0;
}

std::uint64_t& DistinctTexts::SlotOf(std::uint64_t hash) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t i = hash >> 1 & mask;
  while (slots_[i] != hash && slots_[i] != 0) i = (i + 1) & mask;
  return slots_[i];
}

}  // namespace effarchive
