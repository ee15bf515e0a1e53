// The edges of windows, as users write them. These throw an Error for what they cannot read.
#pragma once

#include <cstdint>
#include <ctime>
#include <string_view>

#include "query/filter/window.h"

namespace effarchive {

// `2025`, `2025-03`, `2025-03-04`, `2025-03-04T01:56[:00]`, `now`, `today`, `yesterday`; or that long ago: `7d`,
// `now-12hours`, reportseff's `d=4,h=2`. A year, a month or a day starts a window at its first moment and ends one
// after its last.
std::int64_t ParseSince(std::string_view text, Zone& zone, std::int64_t now = std::time(nullptr));
std::int64_t ParseUntil(std::string_view text, Zone& zone, std::int64_t now = std::time(nullptr));

// `2025-03`, or `last` for the month before this one.
Window ParseMonth(std::string_view text, Zone& zone, std::int64_t now = std::time(nullptr));
// `2025-Q4`, or `last` for the quarter before this one.
Window ParseQuarter(std::string_view text, Zone& zone, std::int64_t now = std::time(nullptr));

// The seconds in a unit such as `h`, `min` or `days`.
Number SecondsIn(std::string_view unit);

// Throws an Error for `18m` or `18M`, which may be meant as months.
void RefuseLoneM(std::string_view as_written);

}  // namespace effarchive
