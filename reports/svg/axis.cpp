#include "reports/svg/axis.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/calendar.h"
#include "base/quantity.h"
#include "reports/cells.h"

namespace effarchive {
namespace {

constexpr double kWantedSteps = 5;

// The first of 1, 2, 5, 10, 20... that is at least `least`.
double DecimalStep(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

double ClockStep(double least) {
  constexpr std::array<std::int64_t, 15> kSteps{1,           5,           15,           30,           kMinute,
                                                2 * kMinute, 5 * kMinute, 15 * kMinute, 30 * kMinute, kHour,
                                                2 * kHour,   3 * kHour,   6 * kHour,    12 * kHour,   kDay};
  for (const std::int64_t step : kSteps) {
    if (static_cast<double>(step) >= least) return static_cast<double>(step);
  }
  return DecimalStep(least / kDay) * kDay;
}

double TickStep(Unit unit, double span) {
  const double least = span / kWantedSteps;
  if (unit == Unit::kDate) return ClockStep(std::max<double>(least, kDay));
  if (unit == Unit::kSeconds || IsTime(unit)) return ClockStep(least);
  if (unit == Unit::kBytes) return std::exp2(std::ceil(std::log2(std::max(least, 1.0))));
  return DecimalStep(unit == Unit::kCount ? std::max(least, 1.0) : least);
}

std::string TickLabel(Unit unit, double value) {
  const std::int64_t whole = std::llround(value);
  if (unit == Unit::kPercent) return CompactNumber(value) + '%';
  if (unit == Unit::kBytes) return FormatBytes(value);
  if (unit == Unit::kSeconds) return FormatDuration(whole);
  if (!IsTime(unit)) return CompactNumber(value);
  if (whole % kDay == 0) return FormatDay(whole);
  return FormatDuration(whole % kDay).substr(0, whole % kMinute == 0 ? 5 : 8);
}

void AddTicks(Axis& axis, Unit unit, double step) {
  const double first = std::ceil(axis.low / step);
  for (int i = 0; i <= 2 * kWantedSteps && (first + i) * step <= axis.high + step / 1000; ++i) {
    axis.ticks.push_back({(first + i) * step, TickLabel(unit, (first + i) * step)});
  }
}

void AddMonthTicks(Axis& axis) {
  constexpr double kMonth = 30.5 * kDay;
  const int step = static_cast<int>(std::ceil((axis.high - axis.low) / kMonth / (kWantedSteps + 1)));
  std::int64_t month = StartOfMonth(std::llround(axis.low) - 1, 1);
  for (; static_cast<double>(month) <= axis.high; month = StartOfMonth(month, step)) {
    axis.ticks.push_back({static_cast<double>(month), FormatMonth(month)});
  }
}

}  // namespace

double Axis::Share(double value) const {
  return is_logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

Axis ValueAxis(Unit unit, double largest) {
  if (largest <= 0) largest = 1;
  const double step = TickStep(unit, largest);
  // A value that is a hair over a tick does not earn another step.
  Axis axis{.high = std::ceil(largest / step - 0.02) * step};
  AddTicks(axis, unit, step);
  return axis;
}

Axis SpanAxis(Unit unit, double low, double high) {
  Axis axis{.low = low, .high = high > low ? high : low + 1};
  if (unit == Unit::kMonth || (IsTime(unit) && high - low > 100 * kDay)) {
    AddMonthTicks(axis);
  } else {
    AddTicks(axis, unit, TickStep(unit, axis.high - axis.low));
  }
  return axis;
}

Axis LogarithmicAxis(double low, double high) {
  const int first = static_cast<int>(std::floor(std::log10(low)));
  const int last = std::max(first + 1, static_cast<int>(std::ceil(std::log10(high))));
  Axis axis{.low = std::pow(10, first), .high = std::pow(10, last), .is_logarithmic = true};
  for (int power = first; power <= last; ++power) {
    axis.ticks.push_back({std::pow(10, power), CompactNumber(std::pow(10, power))});
  }
  return axis;
}

std::string CompactNumber(double value) {
  constexpr std::array kSuffixes{"", "k", "M", "G", "T", "P"};
  std::size_t suffix = 0;
  for (; std::abs(value) >= 999.5 && suffix + 1 < kSuffixes.size(); ++suffix) value /= 1000;
  return fmt::format("{:.3g}{}", value + 0.0, kSuffixes.at(suffix));
}

}  // namespace effarchive
