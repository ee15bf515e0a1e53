// The few forms in which Slurm prints nearly all of its figures, read a word at a time. Each gives what its namesake
// in values.h does, or unknown for any other form. They may read kPiecePadding bytes past the end of their text.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "base/stamps.h"
#include "base/strings.h"

namespace effarchive {

// Those at the front of sixteen characters.
[[gnu::always_inline]] inline Digits LeadingDigits(const char* text) {
  static constexpr std::array<std::uint32_t, 9> kPowersOfTen{1,       10,        100,        1000,       10'000,
                                                             100'000, 1'000'000, 10'000'000, 100'000'000};
  const Digits high = LeadingDigitsOfWord(text);
  if (high.count < 8 || !IsDigit(text[8])) return high;
  const Digits low = LeadingDigitsOfWord(text + 8);
  return {high.value * kPowersOfTen[low.count] + low.value, 8 + low.count};
}

// `128`.
[[gnu::always_inline]] inline Number QuickCount(std::string_view text) {
  const std::int64_t count = text.size() - 1 < 4 ? FewDigits(text.data(), text.size()) : -1;
  return count < 0 ? Number() : Number(count);
}

// `01:02:03`, `12-01:02:03`.
[[gnu::always_inline]] inline Number QuickDuration(std::string_view text) {
  std::int64_t days = 0;
  if (text.size() != 8) {
    if (text.size() - 10 >= 4 || text[text.size() - 9] != '-') return {};
    days = FewDigits(text.data(), text.size() - 9);
  }
  const std::int64_t seconds = ClockSeconds(LoadWord<std::uint64_t>(text.data() + text.size() - 8));
  return (days | seconds) < 0 ? Number() : Number(days * kDay + seconds);
}

// The same, and `02:03.456`.
[[gnu::always_inline]] inline Number QuickDurationMs(std::string_view text) {
  if (text.size() != 9) {
    const Number seconds = QuickDuration(text);
    return seconds ? Number(*seconds * 1000) : seconds;
  }
  constexpr std::uint64_t kZeroHours = 0x3a'3030;
  const std::int64_t seconds = ClockSeconds(LoadWord<std::uint64_t>(text.data()) << 24 | kZeroHours);
  const std::int64_t milliseconds = FewDigits(text.data() + 6, 3);
  return text[5] != '.' || (seconds | milliseconds) < 0 ? Number() : Number(seconds * 1000 + milliseconds);
}

// `267032314`, `628748K`, `2.50G`.
[[gnu::always_inline]] inline Number QuickSize(std::string_view text) {
  static constexpr auto kUnitShifts = [] {
    std::array<std::uint8_t, 256> shifts{};
    shifts['K'] = 10, shifts['M'] = 20, shifts['G'] = 30, shifts['T'] = 40;
    return shifts;
  }();
  const auto [whole, digits] = LeadingDigits(text.data());
  if (digits == 0 || text.empty()) return {};
  const int shift = kUnitShifts[static_cast<unsigned char>(text.back())];
  const std::size_t figure_size = text.size() - (shift != 0);
  if (whole >> (62 - shift) != 0) return {};
  if (digits == figure_size) return static_cast<std::int64_t>(whole << shift);

  if (digits + 3 != figure_size || shift == 0 || text[digits] != '.') return {};
  const std::int64_t hundredths = FewDigits(&text[digits + 1], 2);
  if (hundredths < 0) return {};
  return static_cast<std::int64_t>((whole << shift) + ((static_cast<std::uint64_t>(hundredths) << shift) + 50) / 100);
}

}  // namespace effarchive
