#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string_view>

#include "base/calendar.h"
#include "base/number.h"
#include "base/strings.h"
#include "base/zone.h"

namespace effarchive {

// The seconds in `HH:MM:SS`, given as one word, checked and converted all at once. Negative if it is no time of day.
[[gnu::always_inline]] inline std::int64_t ClockSeconds(std::uint64_t word) {
  // Digits become 0 to 9, and the colons 0. Adding then carries into the top bit of any byte that is too large.
  word ^= 0x3030'3a30'303a'3030;
  constexpr std::uint64_t kRoomBelowLimit = 0x767a'7f76'7a7f'767d;
  if (((word + kRoomBelowLimit) | word) & 0x8080'8080'8080'8080) return -1;
  word = word * 10 + (word >> 8);
  if ((word & 0xff) > 23) return -1;
  // One product puts the hours' and the minutes' seconds in the same bits.
  const std::uint64_t hours_and_minutes = (word & 0xff00'00ff) * (kHour << 24 | kMinute) >> 24 & 0xff'ffff;
  return static_cast<std::int64_t>(hours_and_minutes + (word >> 48 & 0xff));
}

// Which comes first in a date such as 03/04/2025.
enum class DateOrder : std::uint8_t { kUnknown, kDayFirst, kMonthFirst };

// The order that the dates with slashes in `text` prove, through a number over 12; unknown if none or both.
DateOrder ProvenDateOrder(std::string_view text);

// The wall time of a stamp in any form below that names no zone, and needs no DateOrder. Unknown for any other text.
Number ParseWallTime(std::string_view text);

// Reads time stamps as seconds since the epoch. For one thread.
//
//   2025-03-04T01:56:00   2025-03-04 01:56:00.123   2025/03/04 1:56   2025-03-04   1741053360
//   4.3.2025 01:56        03/04/2025 1:56 AM        4 Mar 2025 01:56  04-Mar-2025
//   Tue Mar  4 01:56:00 2025                        Tue Mar 4, 2025 at 1:56 AM
//
// Any may carry `Z`, `UTC` or an offset such as `+01:00`. Other names of zones (`CET`) are not unique, so such a
// stamp is read in the given zone. There the name can tell which of two hours is meant when the clocks go back.
// Without one, the first is given, and remembered for RepeatOf.
class StampReader {
 public:
  explicit StampReader(Zone zone, DateOrder order = DateOrder::kUnknown) : zone_(std::move(zone)), order_(order) {}

  // Unknown if `text` is no stamp, or needs an order that is unknown.
  [[gnu::always_inline]] Number Read(std::string_view text) {
    if (text.size() != kStampSize) return ReadAnyForm(text);
    const Day& day = days_[text[9] % days_.size()];
    const std::int64_t clock = ClockSeconds(LoadWord<std::uint64_t>(&text[kIsoDateSize]));
    const bool is_of_day = SameBytes({day.date.data(), kIsoDateSize}, {text.data(), kIsoDateSize});
    return is_of_day && day.midnight && clock >= 0 ? Number(*day.midnight + clock) : ReadOnNewDay(text);
  }

  // Whether any stamp since ForgetRepeats was one that the clock showed twice.
  bool has_repeats() const { return !repeats_.empty(); }
  // The seconds until the clock showed such a stamp again; unknown for any other.
  Number RepeatOf(Number stamp) const;
  void ForgetRepeats() { repeats_.clear(); }

 private:
  static constexpr std::size_t kIsoDateSize = kDateSize + 1;  // With its T.
  struct Day {
    std::array<char, kIsoDateSize> date{};
    Number midnight;  // Since the epoch. Unknown on a day when the clocks change.
  };

  [[gnu::cold]] Number ReadOnNewDay(std::string_view text);
  Number ReadAnyForm(std::string_view text);
  std::int64_t Place(std::int64_t wall, std::string_view zone_name = {});

  Zone zone_;
  DateOrder order_;
  // Neighbouring stamps in a dump fall on a few days, so their midnights are kept, by the date's last digit.
  std::array<Day, 16> days_;
  std::map<Number, Number> repeats_;
};

}  // namespace effarchive
