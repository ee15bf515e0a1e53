#include "base/calendar.h"

#include <array>
#include <chrono>

#include "base/strings.h"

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

void AppendStamp(std::string& out, std::int64_t wall, std::size_t size) {
  const auto date = DateOf(wall);
  const std::int64_t clock = (wall % kDay + kDay) % kDay;
  auto text = std::to_array("0000-00-00T00:00:00");
  FillDigits(&text[4], std::clamp(int{date.year()}, 0, 9999));
  FillDigits(&text[7], unsigned{date.month()});
  FillDigits(&text[10], unsigned{date.day()});
  FillDigits(&text[13], clock / kHour);
  FillDigits(&text[16], clock / kMinute % 60);
  FillDigits(&text[19], clock % kMinute);
  out.append(text.data(), size);
}

std::string FormatStamp(std::int64_t wall, std::size_t size) {
  std::string text;
  AppendStamp(text, wall, size);
  return text;
}

}  // namespace effarchive
