#include "query/filter/moments.h"

#include <fmt/format.h>

#include "base/calendar.h"
#include "base/error.h"
#include "base/stamps.h"
#include "base/strings.h"
#include "base/values.h"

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
    const Number part = count * SecondsInUnit(unit.empty() ? item : unit);
    if (!part || part > 100 * 365 * kDay) return {};
    seconds = SumKnown(seconds, part);
  }
  return seconds;
}

// In wall time: the whole of a year, month or day, or one moment.
std::optional<Window> ParseCalendarSpan(std::string_view text) {
  std::string date(text);
  std::ranges::replace(date, '/', '-');
  std::string_view rest = date;
  const Number year = TakeDigits(rest), month = Consume(rest, "-") ? TakeDigits(rest).Or(0) : Number();
  const Number first_day = StartOfDay(year.OrZero(), *month.Or(1), 1);
  if (first_day && rest.empty()) return Window{*first_day, StartOfMonth(*first_day, month ? 1 : 12)};
  const Number wall = first_day ? ParseWallTime(date) : Number();
  return wall ? std::optional(Window{*wall, *wall + (Contains(date, ":") ? 0 : kDay)}) : std::nullopt;
}

}  // namespace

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

Window ParseYear(std::string_view text, Zone& zone, std::int64_t now) {
  const Number year = EqualsIgnoringCase(text, "last") ? ParseInteger(FormatMonth(zone.ToWall(now)).substr(0, 4)) - 1
                                                       : ParseInteger(text);
  const Number start = StartOfDay(year.OrZero(), 1, 1);
  if (!start) throw Error(fmt::format("'{}' is not a year", text), "write 2025, or last");
  return {zone.ToEpoch(*start), zone.ToEpoch(StartOfMonth(*start, 12))};
}

Window ParsePeriod(std::string_view text, Zone& zone) {
  const auto parse = [&](std::string_view part) {
    return Contains(Lowercase(part), "-q") ? ParseQuarter(part, zone) : ParseSpan(part, zone);
  };
  const std::size_t dots = text.find("..");
  const Window period = dots == std::string_view::npos
                            ? parse(text)
                            : Window{parse(text.substr(0, dots)).since, parse(text.substr(dots + 2)).until};
  if (period.Seconds() == 0)
    throw Error(fmt::format("'{}' is no period", text), "give a month such as 2025-10, or 2025-10-01..2025-10-15");
  return period;
}

bool EndsInLoneM(std::string_view text) {
  text = Trim(text);
  return text.size() >= 2 && ToLower(text.back()) == 'm' && IsDigit(text[text.size() - 2]);
}

void RefuseLoneM(std::string_view text) {
  if (EndsInLoneM(text))
    throw Error(fmt::format("'{}' could be minutes or months", text), "write 30min, 540d, or a date");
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

}  // namespace effarchive
