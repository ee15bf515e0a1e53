// A span of time, and the share of a job that falls in it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "base/zone.h"
#include "model/job.h"
#include "model/share.h"

namespace effarchive {

// Seconds since the epoch: from `since`, up to but not including `until`.
struct Window {
  static constexpr std::int64_t kOpen = std::int64_t{1} << 60;
  std::int64_t since = -kOpen, until = kOpen;

  bool IsAllTime() const { return since == -kOpen && until == kOpen; }
  bool Holds(Number moment) const { return moment >= since && moment < until; }
  std::int64_t Seconds() const { return std::max<std::int64_t>(until - since, 0); }
  Window Joined(Window other) const { return {std::min(since, other.since), std::max(until, other.until)}; }
  Window Within(Window other) const { return {std::max(since, other.since), std::min(until, other.until)}; }
};

// The month that holds a wall time.
Window MonthAround(std::int64_t wall, Zone& zone);
// "2025-11", "2025-11-03 to 2025-11-09", "since 2025-11-03"; empty for all time.
std::string DescribeWindow(Window window, Zone zone);
// The same for prose, of a window with both ends: "November 2025", "Q4 2025", "2025".
std::string NameOfPeriod(Window window, Zone zone);

// Nothing if the job does not touch the window. One that never started is at its submit time, and an undated one is
// in no window but all time.
std::optional<Share> ShareIn(const Job& job, Window window);
// Whether it has a share.
bool Touches(const Job& job, Window window);
// From a job's first moment that counts to just after its last; nothing if it is undated.
std::optional<Window> SpanOf(const Job& job);
// What those read.
FieldSet WindowFields();

}  // namespace effarchive
