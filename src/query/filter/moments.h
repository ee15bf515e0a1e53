// The edges of windows, as users write them. These throw an Error for what they cannot read.
#pragma once

#include <cstdint>
#include <ctime>
#include <string_view>

#include "query/filter/window.h"

namespace effarchive {

// `2025`, `2025-03`, `2025-03-04`, `2025-03-04T01:56[:00]`, `now`, `today`, `yesterday`; or that long ago: `7d`,
// `now-12hours`, reportseff's `d=4,h=2`. A year, a month or a day is a window of its length, and any other an empty
// one.
Window ParseSpan(std::string_view as_written, Zone& zone, std::int64_t now = std::time(nullptr));

// `2025-03`, or `last` for the month before this one.
Window ParseMonth(std::string_view text, Zone& zone, std::int64_t now = std::time(nullptr));
// `2025-Q4`, or `last` for the quarter before this one.
Window ParseQuarter(std::string_view text, Zone& zone, std::int64_t now = std::time(nullptr));

// `2025`, or `last`.
Window ParseYear(std::string_view text, Zone& zone, std::int64_t now = std::time(nullptr));

// A year, a quarter, a month or a day; or two of those, or two moments, with `..` between them.
Window ParsePeriod(std::string_view text, Zone& zone);

// As `18m` and `18M` do, which may be meant as months. ParseSpan refuses the second, and takes the first for minutes.
bool EndsInLoneM(std::string_view text);
void RefuseLoneM(std::string_view text);

}  // namespace effarchive
