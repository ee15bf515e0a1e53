// The keys of time, which part a job among the hours, days or months that it touches.
#pragma once

#include <array>
#include <string_view>

#include "query/filter/window.h"
#include "result/table.h"

namespace effarchive {

// Its functions take and give wall times.
struct PeriodKind {
  std::string_view name, title;
  // The start of the period that holds `wall`, or of the one so many `later`.
  std::int64_t (*start)(std::int64_t wall, int later);
  Cell (*label)(std::int64_t start);
  std::int64_t cycle_s = 0;  // Its labels come again after so long, as the days of the week do.

  Window Around(std::int64_t moment, Zone& zone) const;
  // Equal for the moments of one group.
  std::int64_t CodeAt(std::int64_t moment, Zone& zone) const {
    const std::int64_t first = start(zone.ToWall(moment), 0);
    return cycle_s > 0 ? first % cycle_s : first;
  }
  Cell LabelAt(std::int64_t moment, Zone& zone) const { return label(start(zone.ToWall(moment), 0)); }
};

extern const std::array<PeriodKind, 7> kPeriodKinds;

inline constexpr auto kWeekdays =
    std::to_array<std::string_view>({"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"});

}  // namespace effarchive
