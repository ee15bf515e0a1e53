#include "reports/cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/calendar.h"
#include "base/strings.h"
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

// A list of jobs is mostly stamps and fractions, so this avoids the general formatter, as AppendStamp does.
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
    AppendStamp(out, whole, unit == Unit::kStamp ? kStampSize : unit == Unit::kDate ? kDateSize : kMonthSize);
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

double LargestValue(const Chart& chart) {
  double largest = chart.ceiling.value_or(0);
  for (std::size_t column = chart.FirstSeries(); column < chart.data.headings.size(); ++column)
    largest = std::max(largest, LargestIn(chart.data.rows, column));
  return largest;
}

}  // namespace effarchive
