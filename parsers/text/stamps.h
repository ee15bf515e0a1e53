#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string_view>

#include "base/number.h"
#include "base/zone.h"
#include "model/record.h"
#include "parsers/text/quick_values.h"

namespace effarchive {

// Which comes first in a date such as 03/04/2025.
enum class DateOrder : std::uint8_t { kUnknown, kDayFirst, kMonthFirst };

// The order that the dates with slashes in `text` prove, through a number over 12; unknown if none or both.
DateOrder ProvenDateOrder(std::string_view text);

// Reads time stamps as seconds since the epoch. For one thread.
//
//   2025-03-04T01:56:00   2025-03-04 01:56:00.123   2025/03/04 1:56   2025-03-04   1741053360
//   4.3.2025 01:56        03/04/2025 1:56 AM        4 Mar 2025 01:56  04-Mar-2025
//   Tue Mar  4 01:56:00 2025                        Tue Mar 4, 2025 at 1:56 AM
//
// Any may carry `Z`, `UTC` or an offset such as `+01:00`. Other names of zones (`CET`) are not unique, so such a
// stamp is read in the given zone. There the name can tell which of two hours is meant when the clocks go back.
// Without one, the first is given, and remembered for NoteRepeats.
class StampReader {
 public:
  explicit StampReader(Zone zone, DateOrder order = DateOrder::kUnknown) : zone_(std::move(zone)), order_(order) {}

  // Unknown if `text` is no stamp, or needs an order that is unknown.
  [[gnu::always_inline]] Number Read(std::string_view text) {
    if (text.size() != kIsoSize) return ReadAnyForm(text);
    const Day& day = days_[text[9] % days_.size()];
    const std::int64_t clock = ClockSeconds(LoadWord<std::uint64_t>(&text[kIsoDateSize]));
    const bool is_of_day = SameBytes({day.date.data(), kIsoDateSize}, {text.data(), kIsoDateSize});
    return is_of_day && day.midnight && clock >= 0 ? Number(*day.midnight + clock) : ReadOnNewDay(text);
  }

  // Whether any stamp since ForgetRepeats was one that the clock showed twice.
  bool has_repeats() const { return !repeats_.empty(); }
  // The seconds until the clock showed such a stamp again; unknown for any other.
  Number RepeatOf(Number stamp) const;
  // Says in the record which of its stamps are such: see model/rules/repeated_hour.h.
  void NoteRepeats(Record& record, TextPool& texts) const;
  void ForgetRepeats() { repeats_.clear(); }

 private:
  static constexpr std::size_t kIsoSize = 19, kIsoDateSize = 11;  // 2025-03-04T01:56:00, and up to its T.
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
