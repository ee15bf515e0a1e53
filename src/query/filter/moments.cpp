#include "query/filter/moments.h"

#include <fmt/format.h>

#include <array>

#include "base/calendar.h"
#include "base/error.h"
#include "base/strings.h"

namespace effarchive {
namespace {

// `7d` or `d=4,h=2`.
Number ParseAgo(std::string_view text) {
  Consume(text, "now-");
  Number seconds;
  for (std::string_view item : SplitList(text)) {
    const std::string_view unit = Contains(item, "=") ? TakeUntil(item, '=') : "";
    const Number count = TakeDigits(item);
    if (!unit.empty() && !item.empty()) return {};
    const Number part = count * SecondsIn(unit.empty() ? item : unit);
    if (!part || part > 100 * 365 * kDay) return {};
    seconds = SumKnown(seconds, part);
  }
  return seconds;
}

// In wall time: the whole of a year, month or day, or one moment.
std::optional<Window> ParseCalendarSpan(std::string_view text) {
  const auto take_after = [&](std::string_view separators) {
    if (text.empty() || !Contains(separators, text.substr(0, 1))) return Number();
    text.remove_prefix(1);
    return TakeDigits(text).Or(-1);
  };
  const Number year = TakeDigits(text), month = take_after("-/"), day = take_after("-/");
  const Number hour = take_after("t "), minute = take_after(":"), second = take_after(":");
  const Number start = StartOfDay(year.OrZero(), *month.Or(1), *day.Or(1));
  if (!start || !text.empty() || (hour && !day)) return std::nullopt;
  if (!hour) return Window{*start, day ? *start + kDay : StartOfMonth(*start, month ? 1 : 12)};
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second == -1 || second > 59) return std::nullopt;
  const std::int64_t moment = *start + *hour * kHour + *minute * kMinute + second.OrZero();
  return Window{moment, moment};
}

Window ParseSpan(std::string_view as_written, Zone& zone, std::int64_t now) {
  if (Trim(as_written).ends_with('M')) RefuseLoneM(as_written);
  const std::string text = Lowercase(Trim(as_written));
  if (const Number ago = text == "now" ? 0 : ParseAgo(text)) return {now - *ago, now - *ago};
  std::optional<Window> wall = ParseCalendarSpan(text);
  if (text == "today" || text == "yesterday") {
    const std::int64_t midnight = zone.ToWall(now) / kDay * kDay - (text == "today" ? 0 : kDay);
    wall = {midnight, midnight + kDay};
  }
  if (!wall) {
    throw Error(fmt::format("'{}' is not a date or a time", as_written),
                "write 2025-03-04, 2025-03-04T01:56:00, 7d or d=4");
  }
  return {zone.ToEpoch(wall->since), zone.ToEpoch(wall->until)};
}

}  // namespace

void RefuseLoneM(std::string_view as_written) {
  const std::string text = Lowercase(Trim(as_written));
  if (text.size() < 2 || !text.ends_with('m') || !IsDigit(text[text.size() - 2])) return;
  throw Error(fmt::format("'{}' could be minutes or months", as_written), "write 30min, 540d, or a date");
}

std::int64_t ParseSince(std::string_view text, Zone& zone, std::int64_t now) {
  return ParseSpan(text, zone, now).since;
}

std::int64_t ParseUntil(std::string_view text, Zone& zone, std::int64_t now) {
  return ParseSpan(text, zone, now).until;
}

Window ParseMonth(std::string_view text, Zone& zone, std::int64_t now) {
  if (text == "last") return MonthAround(StartOfMonth(zone.ToWall(now), -1), zone);
  const std::optional<Window> wall = ParseCalendarSpan(text);
  if (!wall || wall->until != StartOfMonth(wall->since, 1) || wall->since != StartOfMonth(wall->since)) {
    throw Error(fmt::format("'{}' is not a month", text), "write 2025-11, or last");
  }
  return MonthAround(wall->since, zone);
}

Window ParseQuarter(std::string_view text, Zone& zone, std::int64_t now) {
  Number start;
  if (text == "last") {
    const std::int64_t today = zone.ToWall(now);
    const Number month = ParseInteger(FormatMonth(today).substr(5));
    start = StartOfMonth(today, -3 - static_cast<int>(*month - 1) % 3);
  } else {
    std::string_view rest = text;
    const Number year = TakeDigits(rest);
    Consume(rest, "-");
    const Number quarter = rest.size() == 2 && ToLower(rest[0]) == 'q' ? ParseInteger(rest.substr(1)) : Number();
    start = StartOfDay(year.OrZero(), 3 * quarter.OrZero() - 2, 1);
  }
  if (!start) throw Error(fmt::format("'{}' is not a quarter", text), "write 2025-Q4, or last");
  return {zone.ToEpoch(*start), zone.ToEpoch(StartOfMonth(*start, 3))};
}

Number SecondsIn(std::string_view unit) {
  constexpr std::array<std::pair<std::string_view, std::int64_t>, 5> kUnits{
      {{"seconds", 1}, {"minutes", kMinute}, {"hours", kHour}, {"days", kDay}, {"weeks", 7 * kDay}}};
  for (const auto& [name, seconds] : kUnits) {
    if (!unit.empty() && name.starts_with(unit)) return seconds;
  }
  return {};
}

}  // namespace effarchive
