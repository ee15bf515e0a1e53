#pragma once

#include <cstdint>
#include <initializer_list>

namespace make_dump {

// SplitMix64, which gives the same stream with every standard library. No expression draws from it twice in an
// order that is the compiler's to choose, so a seed names one dump everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  double Unit() { return static_cast<double>(Next() >> 11) * 0x1p-53; }
  double Between(double low, double high) { return low + (high - low) * Unit(); }
  bool Chance(double probability) { return Unit() < probability; }
  int Below(std::size_t limit) { return static_cast<int>(Next() % limit); }

  // Below `limit`, and mostly far below.
  double Skewed(double limit) {
    for (int draw = 0; draw < 3; ++draw) limit *= Unit();
    return limit;
  }

  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }

 private:
  std::uint64_t Next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  std::uint64_t state_;
};

}  // namespace make_dump
