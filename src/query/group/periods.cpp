#include "query/group/periods.h"

#include <fmt/format.h>

#include "base/calendar.h"
#include "base/strings.h"

namespace effarchive {
namespace {

constexpr std::int64_t kSecondsInWeek = 7 * kDay, kMondayBefore1970 = -3 * kDay;

template <std::int64_t kLength, std::int64_t kOrigin = 0>
std::int64_t StartOfEqual(std::int64_t wall, int later) {
  return wall - ((wall - kOrigin) % kLength + kLength) % kLength + later * kLength;
}

int MonthsIntoYear(std::int64_t wall) {
  return static_cast<int>(ParseInteger(FormatMonth(wall).substr(5)).OrZero()) - 1;
}
std::string YearOf(std::int64_t wall) { return FormatMonth(wall).substr(0, 4); }

template <int kMonths>
std::int64_t StartOfMonths(std::int64_t wall, int later) {
  return StartOfMonth(wall, later * kMonths - (kMonths == 1 ? 0 : MonthsIntoYear(wall) % kMonths));
}

// As in ISO 8601, a week is of the year that has its Thursday.
Cell NameOfWeek(std::int64_t monday) {
  const std::int64_t thursday = monday + 3 * kDay;
  return fmt::format("{}-W{:02}", YearOf(thursday), (thursday - StartOfMonths<12>(thursday, 0)) / kSecondsInWeek + 1);
}

}  // namespace

constexpr std::array<PeriodKind, 7> kPeriodKinds{{
    {"month", "Month", StartOfMonths<1>, [](std::int64_t start) { return Cell(FormatMonth(start)); }},
    {"day", "Day", StartOfEqual<kDay>, [](std::int64_t start) { return Cell(FormatDay(start)); }},
    {"week", "Week", StartOfEqual<kSecondsInWeek, kMondayBefore1970>, NameOfWeek},
    {"quarter", "Quarter", StartOfMonths<3>,
     [](std::int64_t start) { return Cell(fmt::format("{}-Q{}", YearOf(start), MonthsIntoYear(start) / 3 + 1)); }},
    {"year", "Year", StartOfMonths<12>, [](std::int64_t start) { return Cell(YearOf(start)); }},
    {"hour", "Hour", StartOfEqual<kHour>, [](std::int64_t start) { return Cell((start + kDay) % kDay / kHour); }, kDay},
    {"weekday", "Weekday", StartOfEqual<kDay>,
     [](std::int64_t start) { return ToCell(kWeekdays.at((start - kMondayBefore1970) % kSecondsInWeek / kDay)); },
     kSecondsInWeek},
}};

Window PeriodKind::Around(std::int64_t moment, Zone& zone) const {
  const std::int64_t wall = zone.ToWall(moment), first = start(wall, 0), next = start(wall, 1);
  // An hour that the clock shows twice is two periods.
  if (next - first == kHour) return {moment - (wall - first), moment + (next - wall)};
  const Window period{zone.ToEpoch(first), zone.ToEpoch(next)};
  return period.Holds(moment) ? period : Window{moment, moment + (next - wall)};
}

}  // namespace effarchive
