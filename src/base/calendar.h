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

// Writes the first `size` characters of 2025-03-04T01:56:00 where there is room for all, and returns their end.
inline constexpr std::size_t kMonthSize = 7, kDateSize = 10, kStampSize = 19;
char* PutStamp(char* out, std::int64_t wall, std::size_t size);

std::string FormatStamp(std::int64_t wall, std::size_t size = kStampSize);
inline std::string FormatDay(std::int64_t wall) { return FormatStamp(wall, kDateSize); }
inline std::string FormatMonth(std::int64_t wall) { return FormatStamp(wall, kMonthSize); }

}  // namespace effarchive
