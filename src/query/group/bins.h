// Readable ranges for a histogram. They follow from the unit, so that two months' histograms can be compared.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "result/table.h"

namespace effarchive {

struct Bin {
  std::string label;
  Real from, to;         // Unknown at an open end.
  bool holds_to = true;  // Otherwise a value of exactly `to` is in the next bin.
};

// In ascending order, and enough of them for the values from `lowest` to `highest`.
//   Percentages go in tens, each from its lower end, with 100 in the last ten and a bin for more.
//   Times, sizes and counts go in round logarithmic steps, each up to and with its upper end, since requests are round.
//   Dates go in days or months, and codes have a bin each.
std::vector<Bin> BinsFor(Unit unit, double lowest, double highest);

class BinFinder {
 public:
  explicit BinFinder(std::span<const Bin> bins);

  // Values come in no order, so this searches without a branch.
  std::size_t Find(double value) const {
    std::size_t bin = 0;
    for (std::size_t step = edges_.size() / 2; step > 0; step /= 2)
      bin += step & -std::size_t{value > edges_[bin + step - 1]};
    return bin;
  }

 private:
  std::vector<double> edges_;  // The greatest value of each bin, and then infinities up to a power of two.
};

}  // namespace effarchive
