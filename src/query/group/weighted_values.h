// Values with weights, kept so that their quantiles can be found without sorting them all.
#pragma once

#include <tsl/robin_map.h>

#include <vector>

#include "model/sum.h"

namespace effarchive {

class WeightedValues {
 public:
  struct Slot {
    std::int64_t jobs = 0;
    Sum weight_ms;
    // In pieces, so that growing copies nothing.
    std::vector<std::vector<std::pair<double, std::int64_t>>> values;
  };

  // Every value of one slot must lie below those of the next.
  void Add(std::int64_t slot_number, double value, Number weight_ms) {
    Slot& slot = slots_[slot_number];
    if (slot.values.empty() || slot.values.back().size() == slot.values.back().capacity()) Grow(slot);
    ++slot.jobs;
    slot.weight_ms += weight_ms;
    slot.values.back().emplace_back(value, weight_ms.OrZero());
  }
  void Take(WeightedValues&& other);

  // In ascending order.
  std::vector<std::pair<std::int64_t, const Slot*>> Slots() const;
  // Interpolated between neighbours, as spreadsheets do.
  Real QuantileOfJobs(double fraction) const;
  // The first value at which that share of the jobs, or of their weight, is reached.
  Real FirstValueAt(double fraction, bool is_weighted) const;

 private:
  static void Grow(Slot& slot);
  __int128 Whole(bool is_weighted) const;
  double ValueThatReaches(__int128 amount, bool is_weighted) const;

  tsl::robin_map<std::int64_t, Slot> slots_;
};

}  // namespace effarchive
