// A span of time, and the share of a job that falls in it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/job.h"
#include "model/zone.h"

namespace effarchive {

// Seconds since the epoch: from `since`, up to but not including `until`.
struct Window {
  static constexpr std::int64_t kOpen = std::int64_t{1} << 60;
  std::int64_t since = -kOpen, until = kOpen;

  bool IsAllTime() const { return since == -kOpen && until == kOpen; }
  bool Holds(Number moment) const { return moment >= since && moment < until; }
  std::int64_t Seconds() const { return std::max<std::int64_t>(until - since, 0); }
  Window Within(Window other) const { return {std::max(since, other.since), std::min(until, other.until)}; }
};

// The month that holds a wall time.
Window MonthAround(std::int64_t wall, Zone& zone);
// "2025-11", "2025-11-03 to 2025-11-09", "since 2025-11-03"; empty for all time.
std::string DescribeWindow(Window window, Zone& zone);

// What of a job an aggregate counts. Time is in milliseconds here, so that shares lose next to nothing to rounding;
// and they are rounded so that those of adjoining windows add up to the whole exactly.
struct Share {
  Number elapsed_ms, core_ms, gpu_ms;
  Number cpu_ms, measured_core_ms;  // The second is the part of core_ms whose CPU time is known.
};

inline Share WholeOf(const Job& job) {
  return {job.elapsed_s * 1000, job.core_s * 1000, job.gpu_s * 1000, job.cpu_ms, job.measured_core_s * 1000};
}

// Nothing if the job does not touch the window. One that never started is at its submit time, and an undated one is
// in no window but all time.
std::optional<Share> ShareIn(const Job& job, Window window);
// From a job's first moment that counts to just after its last; nothing if it is undated.
std::optional<Window> SpanOf(const Job& job);
// What those two read.
FieldSet WindowFields();

}  // namespace effarchive
