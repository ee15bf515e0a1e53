#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <optional>

namespace effarchive {

// A whole number that may be unknown, in eight bytes. Unknown sorts below every value, so std::max prefers a value.
class Number {
 public:
  constexpr Number() = default;
  constexpr Number(std::int64_t value) : bits_(static_cast<std::uint64_t>(value) ^ kFlip) {}

  constexpr explicit operator bool() const { return bits_ != 0; }
  constexpr std::int64_t operator*() const { return static_cast<std::int64_t>(bits_ ^ kFlip); }
  constexpr Number Or(Number fallback) const { return *this ? *this : fallback; }
  constexpr std::int64_t OrZero() const { return *this ? **this : 0; }
  // For fields in which a scheduler prints 0 to mean "not set".
  constexpr Number IfPositive() const { return *this > 0 ? *this : Number(); }

  friend constexpr auto operator<=>(Number, Number) = default;

  // Arithmetic is unknown if an operand is, or if the result does not fit.
  friend constexpr Number operator+(Number a, Number b) {
    std::int64_t result = 0;
    return a && b && !__builtin_add_overflow(*a, *b, &result) ? Number(result) : Number();
  }
  friend constexpr Number operator-(Number a, Number b) {
    std::int64_t result = 0;
    return a && b && !__builtin_sub_overflow(*a, *b, &result) ? Number(result) : Number();
  }
  friend constexpr Number operator*(Number a, Number b) {
    std::int64_t result = 0;
    return a && b && !__builtin_mul_overflow(*a, *b, &result) ? Number(result) : Number();
  }
  friend constexpr Number operator/(Number a, Number b) { return a && b && *b != 0 ? Number(*a / *b) : Number(); }

 private:
  // With the sign bit flipped, zeroed memory is unknown and the bits sort as the values do.
  static constexpr std::uint64_t kFlip = std::uint64_t{1} << 63;
  std::uint64_t bits_ = 0;
};

// The sum of whichever of the two are known.
constexpr Number SumKnown(Number a, Number b) { return a && b ? a + b : a.Or(b); }
// The smaller of whichever of the two are known.
constexpr Number MinKnown(Number a, Number b) { return a && (!b || a < b) ? a : b; }

// A fraction, such as an efficiency, that may be unknown.
using Real = std::optional<double>;

constexpr Real Divide(Number value, double divisor) {
  return value ? Real(static_cast<double>(*value) / divisor) : std::nullopt;
}

// For loops over many figures. NaN fails every comparison.
constexpr double OrNan(Real value) { return value.value_or(std::numeric_limits<double>::quiet_NaN()); }
constexpr double OrNan(Number value, double divisor = 1) { return OrNan(Divide(value, divisor)); }

// Unknown over zero, and never clamped.
constexpr Real Percent(Number part, Number whole) {
  return whole > 0 ? Divide(part, static_cast<double>(*whole) / 100) : std::nullopt;
}

inline constexpr std::int64_t kMinute = 60, kHour = 3600, kDay = 86400;
inline constexpr std::int64_t kKiB = 1024, kMiB = kKiB * kKiB, kGiB = kKiB * kMiB;
// Percentages are stored in thousandths of a percent, in fields whose names end in `_milli`.
inline constexpr std::int64_t kMilli = 1000;

}  // namespace effarchive
