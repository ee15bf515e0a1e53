// What a group of jobs adds up to.
#pragma once

#include "model/measures.h"

namespace effarchive {

// A row of kMeasures. It is looked up while compiling, so a misspelt name does not compile.
struct MeasureId {
  consteval MeasureId(const char* name)
      : index(&kMeasures.at(std::ranges::find(kMeasures, name, &Measure::name) - kMeasures.begin()) -
              kMeasures.data()) {}
  constexpr explicit MeasureId(std::size_t place) : index(place) {}
  constexpr std::uint64_t bit() const { return std::uint64_t{1} << index; }

  std::size_t index;
};

// A bit for each row.
using MeasureSet = std::uint64_t;
static_assert(kMeasures.size() <= 64);

constexpr MeasureSet SetOf(std::initializer_list<MeasureId> measures) {
  MeasureSet set = 0;
  for (const MeasureId measure : measures) set |= measure.bit();
  return set;
}

inline constexpr MeasureSet kStoredMeasures = [] {
  MeasureSet set = 0;
  for (std::size_t i = 0; i < kMeasures.size(); ++i)
    set |= kMeasures[i].keeping == Measure::kStored ? MeasureId(i).bit() : 0;
  return set;
}();

constexpr FieldSet FieldsOf(MeasureSet measures) {
  FieldSet fields = kShareFields;
  for (std::size_t i = 0; i < kMeasures.size(); ++i)
    fields |= (measures >> i & 1) != 0 ? kMeasures[i].needs : FieldSet();
  return fields;
}

// Each efficiency is a ratio of sums over the jobs where it is known, never a mean of ratios.
class Totals {
 public:
  std::int64_t jobs = 0;

  void Add(const Job& job, const Share& share, MeasureSet wanted);
  [[gnu::always_inline]] void Add(MeasureId measure, Sum amount) {
    if (!amount.is_known()) return;
    sums_[measure.index] += amount.OrZero();
    known_ |= measure.bit();
  }
  Totals& operator+=(const Totals& other) {
    jobs += other.jobs;
    for (MeasureSet rest = other.known_; rest != 0; rest &= rest - 1)
      sums_[std::countr_zero(rest)] += other.sums_[std::countr_zero(rest)];
    known_ |= other.known_;
    return *this;
  }
  // Quicker than making a new one, most of whose sums would stay unused.
  void Clear() {
    jobs = 0;
    for (; known_ != 0; known_ &= known_ - 1) sums_[std::countr_zero(known_)] = 0;
  }
  friend bool operator==(const Totals&, const Totals&) = default;

  Sum operator[](MeasureId measure) const {
    return (known_ & measure.bit()) != 0 ? Sum::Of(sums_[measure.index]) : Sum();
  }
  // In the unit of its column.
  Real AmountOf(MeasureId measure) const { return (*this)[measure].In(kMeasures[measure.index].column.sum_per_unit); }
  Real PercentOf(MeasureId part, MeasureId whole) const { return (*this)[part].PercentOf((*this)[whole]); }

 private:
  MeasureSet known_ = 0;
  std::array<__int128, kMeasures.size()> sums_{};
};

}  // namespace effarchive
