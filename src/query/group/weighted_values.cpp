#include "query/group/weighted_values.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace effarchive {
namespace {

__int128 AmountIn(const WeightedValues::Slot& slot, bool is_weighted) {
  return is_weighted ? slot.weight_ms.OrZero() : slot.jobs;
}

// Cuts the range of a slot's values into equal parts, and gives those of the part in which `amount` is reached.
// What lies below them is taken off the amount.
std::vector<std::pair<double, std::int64_t>> CandidatesIn(const WeightedValues::Slot& slot, bool is_weighted,
                                                          __int128& amount) {
  const auto for_each = [&](auto visit) {
    for (const auto& piece : slot.values) {
      for (const auto& [value, weight] : piece) visit(value, weight);
    }
  };
  double least = HUGE_VAL, greatest = -HUGE_VAL;
  for_each([&](double value, std::int64_t) { least = std::min(least, value), greatest = std::max(greatest, value); });
  if (least == greatest) return {{least, 0}};

  std::vector<__int128> amounts(1 + std::min<std::int64_t>(slot.jobs / 8, 1024));
  const double scale = static_cast<double>(amounts.size() - 1) / (greatest - least);
  const auto part_of = [&](double value) { return static_cast<std::int64_t>((value - least) * scale); };
  for_each([&](double value, std::int64_t weight) { amounts[part_of(value)] += is_weighted ? weight : 1; });
  std::int64_t part = 0;
  for (; amount > amounts[part]; ++part) amount -= amounts[part];

  std::vector<std::pair<double, std::int64_t>> candidates;
  for_each([&](double value, std::int64_t weight) {
    if (part_of(value) == part) candidates.emplace_back(value, weight);
  });
  return candidates;
}

}  // namespace

void WeightedValues::Grow(Slot& slot) {
  constexpr std::int64_t kLargestPiece = 2048;
  slot.values.emplace_back().reserve(std::clamp<std::int64_t>(slot.jobs, 1, kLargestPiece));
}

void WeightedValues::Take(WeightedValues&& other) {
  for (auto theirs = other.slots_.begin(); theirs != other.slots_.end(); ++theirs) {
    Slot& slot = slots_[theirs.key()];
    slot.jobs += theirs->second.jobs;
    slot.weight_ms += theirs->second.weight_ms;
    std::ranges::move(theirs.value().values, std::back_inserter(slot.values));
  }
}

std::vector<std::pair<std::int64_t, const WeightedValues::Slot*>> WeightedValues::Slots() const {
  std::vector<std::pair<std::int64_t, const Slot*>> slots;
  for (const auto& [number, slot] : slots_) slots.emplace_back(number, &slot);
  std::ranges::sort(slots);
  return slots;
}

__int128 WeightedValues::Whole(bool is_weighted) const {
  __int128 whole = 0;
  for (const auto& [number, slot] : slots_) whole += AmountIn(slot, is_weighted);
  return whole;
}

double WeightedValues::ValueThatReaches(__int128 amount, bool is_weighted) const {
  std::vector<std::pair<double, std::int64_t>> values;
  for (const auto& [number, slot] : Slots()) {
    if (amount <= AmountIn(*slot, is_weighted)) {
      values = CandidatesIn(*slot, is_weighted, amount);
      break;
    }
    amount -= AmountIn(*slot, is_weighted);
  }
  // Halves the candidates until one is left.
  std::span rest = values;
  while (rest.size() > 1) {
    const std::span lower = rest.first(rest.size() / 2);
    std::ranges::nth_element(rest, lower.end(), {}, &std::pair<double, std::int64_t>::first);
    __int128 below = 0;
    for (const auto& [value, weight] : lower) below += is_weighted ? weight : 1;
    rest = amount <= below ? lower : rest.subspan(lower.size());
    if (amount > below) amount -= below;
  }
  return rest.front().first;
}

Real WeightedValues::QuantileOfJobs(double fraction) const {
  const auto jobs = static_cast<std::int64_t>(Whole(/*is_weighted=*/false));
  if (jobs == 0) return std::nullopt;
  const double rank = fraction * static_cast<double>(jobs - 1);
  const auto below = static_cast<std::int64_t>(rank);
  return std::lerp(ValueThatReaches(below + 1, /*is_weighted=*/false),
                   ValueThatReaches(std::min(below + 2, jobs), /*is_weighted=*/false), rank - std::floor(rank));
}

Real WeightedValues::FirstValueAt(double fraction, bool is_weighted) const {
  constexpr double kRounding = 1e-11;
  const __int128 whole = Whole(is_weighted);
  if (whole <= 0) return std::nullopt;
  return ValueThatReaches(static_cast<__int128>(std::ceil(static_cast<double>(whole) * (fraction - kRounding))),
                          is_weighted);
}

}  // namespace effarchive
