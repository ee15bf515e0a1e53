// Dates and times on a wall clock: see Zone.
#pragma once

#include <cstdint>
#include <string>

#include "base/number.h"

namespace effarchive {

// Midnight at the start of a day; unknown if there is no such day between 1970 and 9999.
Number StartOfDay(std::int64_t year, std::int64_t month, std::int64_t day);
// Midnight at the start of the month that is `months_later` after the one holding `wall`.
std::int64_t StartOfMonth(std::int64_t wall, int months_later = 0);

std::string FormatStamp(std::int64_t wall);  // 2025-03-04T01:56:00
std::string FormatDay(std::int64_t wall);    // 2025-03-04
std::string FormatMonth(std::int64_t wall);  // 2025-03

}  // namespace effarchive
