#pragma once

#include <cmath>

#include "base/number.h"

namespace effarchive {

// A sum of the values that were known. It is a whole number, so the order of adding cannot change it.
class Sum {
 public:
  constexpr Sum() = default;
  constexpr Sum(Number value) : sum_(value.OrZero()), is_known_(value) {}
  static constexpr Sum Of(__int128 value) { return {value, true}; }
  static constexpr Sum Product(Number a, Number b) { return a && b ? Of(__int128{*a} * *b) : Sum(); }

  constexpr Sum& operator+=(const Sum& other) { return *this = *this + other; }
  friend constexpr Sum operator+(const Sum& a, const Sum& b) { return {a.sum_ + b.sum_, a.is_known_ || b.is_known_}; }
  friend bool operator==(const Sum&, const Sum&) = default;

  constexpr bool is_known() const { return is_known_; }
  constexpr __int128 OrZero() const { return sum_; }
  // Unknown if nothing known was added.
  Real In(double unit) const { return is_known_ ? Real(static_cast<double>(sum_) / unit) : std::nullopt; }
  Real Hours() const { return In(1000.0 * kHour); }
  // Unknown over zero.
  Real PercentOf(const Sum& whole) const {
    return whole.sum_ > 0 ? In(static_cast<double>(whole.sum_) / 100) : std::nullopt;
  }

 private:
  constexpr Sum(__int128 sum, bool is_known) : sum_(sum), is_known_(is_known) {}

  __int128 sum_ = 0;
  bool is_known_ = false;
};

// Hours that were worked out as a fraction, in a form that adds up alike in any order.
inline Number MillisecondsIn(double hours) {
  return std::isfinite(hours) ? Number(std::llround(hours * kHour * 1000)) : Number();
}

}  // namespace effarchive
