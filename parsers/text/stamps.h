#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "model/number.h"
#include "model/zone.h"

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
// stamp is read in the given zone.
class StampReader {
 public:
  explicit StampReader(Zone zone, DateOrder order = DateOrder::kUnknown) : zone_(std::move(zone)), order_(order) {}

  // Unknown if `text` is no stamp, or needs an order that is unknown.
  Number Read(std::string_view text);

 private:
  Number ReadAnyForm(std::string_view text);

  Zone zone_;
  DateOrder order_;
  // Stamps in a dump come in runs of one day, so its midnight is worked out once.
  std::array<char, 11> last_day_{};
  Number last_midnight_;
};

}  // namespace effarchive
