#include "reports/cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "base/unicode.h"
#include "model/state.h"
#include "result/readable.h"

namespace effarchive {
namespace {

// Doubles hold every whole number below this.
constexpr double kLargestExact = 9e15;

void AppendInteger(std::string& out, std::int64_t value) {
  const fmt::format_int digits(value);
  out.append(digits.data(), digits.size());
}

// Puts `value` into the digits that end before `end`.
void FillDigits(char* end, std::uint64_t value) {
  for (; value > 0; value /= 10) *--end = static_cast<char>('0' + value % 10);
}

// A list of jobs is mostly stamps and fractions, so these two avoid the general formatter.
void AppendTime(std::string& out, Unit unit, std::int64_t wall) {
  const std::chrono::sys_seconds time{std::chrono::seconds(wall)};
  const auto midnight = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(midnight);
  const std::int64_t clock = (time - midnight).count();

  auto text = std::to_array("0000-00-00T00:00:00");
  FillDigits(&text[4], std::clamp(int{date.year()}, 0, 9999));
  FillDigits(&text[7], unsigned{date.month()});
  FillDigits(&text[10], unsigned{date.day()});
  FillDigits(&text[13], clock / kHour);
  FillDigits(&text[16], clock / kMinute % 60);
  FillDigits(&text[19], clock % kMinute);
  const std::size_t length = unit == Unit::kMonth ? 7 : 10;
  out.append(text.data(), unit == Unit::kStamp ? text.size() - 1 : length);
}

void AppendFraction(std::string& out, double value) {
  constexpr std::int64_t kMillion = 1'000'000;
  const double size = std::abs(value);
  if (size * kMillion >= kLargestExact) {
    out += fmt::format("{:.3f}", value);
  } else if (size * kMillion < 1) {
    out += fmt::format("{:.12f}", value);  // Six decimals would pass it off as zero.
  } else {
    const std::int64_t millionths = std::llrint(size * kMillion);
    if (value < 0) out += '-';
    AppendInteger(out, millionths / kMillion);
    auto decimals = std::to_array(".000000");
    FillDigits(&decimals[7], millionths % kMillion);
    std::size_t length = 7;
    while (length > 4 && decimals[length - 1] == '0') --length;
    out.append(decimals.data(), length);
  }
}

Grade GradeOfState(State state) {
  if (IsFailure(state)) return Grade::kPoor;
  if (state == State::kCompleted) return Grade::kGood;
  return state == State::kUnknown || IsLive(state) ? Grade::kNone : Grade::kFair;
}

}  // namespace

Real FiniteValue(const Cell& cell) {
  const Real value = AsReal(cell);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

void AppendPlain(std::string& out, Unit unit, const Cell& cell) {
  const auto* real = std::get_if<double>(&cell);
  if (real && !IsTime(unit) && (*real != std::floor(*real) || std::abs(*real) >= kLargestExact)) {
    AppendFraction(out, *real);
    return;
  }
  const std::int64_t whole = real ? std::llrint(*real) : std::get<std::int64_t>(cell);
  if (IsTime(unit)) {
    AppendTime(out, unit, whole);
  } else {
    AppendInteger(out, whole);
  }
}

std::string Readable(const Heading& heading, const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) return Printable(*text);
  const Real value = FiniteValue(cell);
  if (!value) return std::string(kUnknownMark);
  return (heading.is_change && *value > 0 ? "+" : "") + ReadableNumber(heading.unit, *value);
}

Grade GradeOf(const Heading& heading, const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) {
    if (heading.ideal == Ideal::kBlank) return Grade::kPoor;
    return heading.unit == Unit::kState ? GradeOfState(ParseState(*text)) : Grade::kNone;
  }
  const Real percent = FiniteValue(cell);
  if (!percent || heading.ideal == Ideal::kNone) return Grade::kNone;
  if (*percent < 20) return Grade::kPoor;
  if (heading.ideal == Ideal::kHigh) return *percent > 80 ? Grade::kGood : Grade::kNone;
  if (*percent > 90) return Grade::kPoor;
  return *percent >= 60 ? Grade::kGood : Grade::kNone;
}

double LargestIn(std::span<const Row> rows, std::size_t column) {
  double largest = 0;
  for (const Row& row : rows) largest = std::max(largest, FiniteValue(row[column]).value_or(0));
  return largest;
}

}  // namespace effarchive
