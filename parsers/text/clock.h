#pragma once

#include <cstdint>

#include "model/strings.h"

namespace effarchive {

// The seconds in the eight characters `HH:MM:SS`, checked and converted all at once. Unknown from 24 hours up.
[[gnu::always_inline]] inline Number ReadClockDigits(const char* text) {
  // Digits become 0 to 9, and the colons 0. Adding then carries into the top bit of any byte that is too large.
  std::uint64_t word = LoadWord<std::uint64_t>(text) ^ 0x3030'3a30'303a'3030;
  constexpr std::uint64_t kRoomBelowLimit = 0x767a'7f76'7a7f'767d;
  if (((word + kRoomBelowLimit) | word) & 0x8080'8080'8080'8080) return {};
  word = word * 10 + (word >> 8);
  const auto hours = static_cast<std::int64_t>(word & 0xff);
  if (hours > 23) return {};
  return hours * kHour + static_cast<std::int64_t>((word >> 24 & 0xff) * kMinute + (word >> 48 & 0xff));
}

}  // namespace effarchive
