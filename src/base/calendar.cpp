#include "base/calendar.h"

#include <fmt/format.h>

#include <chrono>

namespace effarchive {
namespace {

namespace chrono = std::chrono;

chrono::year_month_day DateOf(std::int64_t wall) {
  return chrono::floor<chrono::days>(chrono::sys_seconds(chrono::seconds(wall)));
}

std::int64_t MidnightOf(chrono::year_month_day date) {
  return chrono::sys_days(date).time_since_epoch().count() * kDay;
}

}  // namespace

Number StartOfDay(std::int64_t year, std::int64_t month, std::int64_t day) {
  if (year < 1970 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) return {};
  const auto date = chrono::year(static_cast<int>(year)) / static_cast<int>(month) / static_cast<int>(day);
  return date.ok() ? Number(MidnightOf(date)) : Number();
}

std::int64_t StartOfMonth(std::int64_t wall, int months_later) {
  const auto date = DateOf(wall);
  return MidnightOf(date.year() / date.month() / 1 + chrono::months(months_later));
}

std::string FormatMonth(std::int64_t wall) {
  const auto date = DateOf(wall);
  return fmt::format("{:04}-{:02}", int{date.year()}, unsigned{date.month()});
}

std::string FormatDay(std::int64_t wall) {
  return fmt::format("{}-{:02}", FormatMonth(wall), unsigned{DateOf(wall).day()});
}

std::string FormatStamp(std::int64_t wall) {
  const std::int64_t clock = wall - MidnightOf(DateOf(wall));
  return fmt::format("{}T{:02}:{:02}:{:02}", FormatDay(wall), clock / kHour, clock / kMinute % 60, clock % kMinute);
}

}  // namespace effarchive
