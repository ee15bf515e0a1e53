#include "base/quantity.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "base/number.h"

namespace effarchive {

std::string FormatCount(std::int64_t count) {
  return count < 0 ? fmt::format("-{}", fmt::group_digits(0 - static_cast<std::uint64_t>(count)))
                   : fmt::format("{}", fmt::group_digits(count));
}

std::string FormatDuration(std::int64_t seconds) {
  if (seconds < 0) return "-" + FormatDuration(-seconds);
  const std::string clock =
      fmt::format("{:02}:{:02}:{:02}", seconds / kHour % 24, seconds / kMinute % 60, seconds % kMinute);
  return seconds < kDay ? clock : fmt::format("{}-{}", seconds / kDay, clock);
}

std::string FormatClockHours(std::int64_t seconds) {
  return fmt::format("{:02}:{:02}:{:02}", seconds / kHour, seconds / kMinute % 60, seconds % kMinute);
}

std::string FormatBytes(double bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= kKiB && unit + 1 < kUnits.size(); ++unit) bytes /= kKiB;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, kUnits[unit]);
}

std::string FormatWholeUnits(std::int64_t bytes, std::string_view gibibytes, std::string_view mebibytes) {
  if (bytes % kGiB == 0) return fmt::format("{}{}", bytes / kGiB, gibibytes);
  return fmt::format("{}{}", (bytes + kMiB - 1) / kMiB, mebibytes);
}

std::string Plural(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", FormatCount(count), noun, count == 1 ? "" : "s");
}

std::string ListInWords(std::span<const std::string> items) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} and {}", fmt::join(items.first(items.size() - 1), ", "), items.back());
}

std::string Alternatives(std::span<const std::string_view> names, std::string_view prefix) {
  std::string text;
  for (const std::string_view& name : names) {
    text.append(text.empty() ? "" : &name == &names.back() ? " or " : ", ").append(prefix).append(name);
  }
  return text;
}

}  // namespace effarchive
