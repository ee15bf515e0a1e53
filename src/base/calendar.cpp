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

char* PutStamp(char* out, std::int64_t wall, std::size_t size) {
  const auto date = DateOf(wall);
  const auto clock = static_cast<unsigned>((wall % kDay + kDay) % kDay);
  const auto year = static_cast<unsigned>(std::clamp(int{date.year()}, 0, 9999));
  const auto put = [out](std::size_t at, unsigned two_digits) {
    out[at] = static_cast<char>('0' + two_digits / 10);
    out[at + 1] = static_cast<char>('0' + two_digits % 10);
  };
  std::string_view("0000-00-00T00:00:00").copy(out, kStampSize);
  put(0, year / 100);
  put(2, year % 100);
  put(5, unsigned{date.month()});
  put(8, unsigned{date.day()});
  put(11, clock / 3600);
  put(14, clock / 60 % 60);
  put(17, clock % 60);
  return out + size;
}

std::string FormatStamp(std::int64_t wall, std::size_t size) {
  std::array<char, kStampSize> text{};
  return {text.data(), PutStamp(text.data(), wall, size)};
}

}  // namespace effarchive
