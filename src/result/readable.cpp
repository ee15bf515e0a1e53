#include "result/readable.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/calendar.h"
#include "base/quantity.h"

namespace effarchive {
namespace {

// With thousands separators.
std::string Grouped(double value, int decimals) {
  std::string text = fmt::format("{:.{}f}", value, decimals);
  const std::size_t first_digit = text.front() == '-' ? 1 : 0;
  for (std::size_t end = std::min(text.find('.'), text.size()); end > first_digit + 3; end -= 3) {
    text.insert(end - 3, ",");
  }
  return text;
}

}  // namespace

std::string ReadableNumber(Unit unit, double value) {
  constexpr double kLargestWhole = 1e15;
  const double size = std::abs(value);
  if (size >= kLargestWhole && unit != Unit::kBytes) return fmt::format("{:.3g}", value);
  const std::int64_t whole = std::llround(value);
  switch (unit) {
    case Unit::kCount:
      return FormatCount(whole);
    case Unit::kHours:
      return value > 0 && value < 0.05 ? "<0.1" : Grouped(value, size < 99.95 ? 1 : 0);
    case Unit::kNumber:
      return Grouped(value, size < 999.995 ? 2 : 0);
    case Unit::kSeconds:
      return FormatDuration(whole);
    case Unit::kBytes:
      return FormatBytes(value);
    case Unit::kPercent:
      return Grouped(value, 1) + '%';
    case Unit::kStamp:
      return FormatStamp(whole).replace(10, 1, " ");
    case Unit::kDate:
      return FormatDay(whole);
    case Unit::kMonth:
      return FormatMonth(whole);
    default:
      return fmt::format("{}", value);
  }
}

}  // namespace effarchive
