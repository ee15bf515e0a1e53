#include "reports/cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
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

char* PutInteger(char* out, std::int64_t value) { return std::to_chars(out, out + kMostPlainBytes, value).ptr; }

// A list of jobs is mostly stamps and fractions, so this avoids the general formatter, as PutStamp does.
char* PutFraction(char* out, double value) {
  constexpr std::int64_t kMillion = 1'000'000;
  const double size = std::abs(value);
  if (size * kMillion >= kLargestExact) return fmt::format_to(out, "{:.3f}", value);
  if (size * kMillion < 1) return fmt::format_to(out, "{:.12f}", value);  // Six decimals would pass it off as zero.
  const std::int64_t millionths = std::llrint(size * kMillion);
  if (value < 0) *out++ = '-';
  char* const point = PutInteger(out, millionths / kMillion);
  char* end = point + std::string_view(".000000").copy(point, 7);
  FillDigits(end, millionths % kMillion);
  while (end > point + 4 && end[-1] == '0') --end;
  return end;
}

Grade GradeOfState(State state) {
  if (IsFailure(state)) return Grade::kPoor;
  if (state == State::kCompleted) return Grade::kGood;
  return state == State::kUnknown || IsLive(state) ? Grade::kNone : Grade::kFair;
}

}  // namespace

char* PutPlain(char* out, Unit unit, const Cell& cell) {
  const auto* real = std::get_if<double>(&cell);
  if (real && !IsTime(unit) && (*real != std::floor(*real) || std::abs(*real) >= kLargestExact))
    return PutFraction(out, *real);
  const std::int64_t whole = real ? std::llrint(*real) : std::get<std::int64_t>(cell);
  if (!IsTime(unit)) return PutInteger(out, whole);
  return PutStamp(out, whole, unit == Unit::kStamp ? kStampSize : unit == Unit::kDate ? kDateSize : kMonthSize);
}

void AppendPlain(std::string& out, Unit unit, const Cell& cell) {
  std::array<char, kMostPlainBytes> text;
  out.append(text.data(), PutPlain(text.data(), unit, cell) - text.data());
}

std::string Readable(const Heading& heading, const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) return Printable(*text);
  const Real value = FiniteValue(cell);
  if (!value) return std::string(kUnknownMark);
  if (heading.can_be_new && *value >= kChangeThatIsNew) return "new";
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
