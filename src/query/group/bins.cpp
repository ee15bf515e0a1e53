#include "query/group/bins.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/calendar.h"
#include "base/quantity.h"

namespace effarchive {
namespace {

std::vector<Bin> PercentBins() {
  std::vector<Bin> bins;
  for (int from = 0; from < 100; from += 10) {
    bins.push_back({fmt::format("{}–{}%", from, from + 10), from, from + 10, /*holds_to=*/from == 90});
  }
  bins.push_back({"over 100%", 100, std::nullopt});
  return bins;
}

std::vector<Bin> CodeBins() {
  constexpr int kHighestStatus = 255;
  std::vector<Bin> bins{{"negative", std::nullopt, -1}};
  for (int code = 0; code <= kHighestStatus; ++code) bins.push_back({std::to_string(code), code, code});
  bins.push_back({fmt::format("over {}", kHighestStatus), kHighestStatus, std::nullopt});
  return bins;
}

std::vector<Bin> CalendarBins(std::int64_t first, std::int64_t last) {
  const bool is_by_day = last - first <= 62 * kDay;
  std::vector<Bin> bins;
  for (std::int64_t from = is_by_day ? first - first % kDay : StartOfMonth(first); from <= last;) {
    const std::int64_t to = is_by_day ? from + kDay : StartOfMonth(from, 1);
    bins.push_back({is_by_day ? FormatDay(from) : FormatMonth(from), from, to, /*holds_to=*/false});
    from = to;
  }
  return bins;
}

// 1, 3, 10, 30...
double HalfDecade(int step) { return (step % 2 == 0 ? 1 : 3) * std::pow(10, step / 2); }

double LogarithmicEdge(Unit unit, int step) {
  constexpr std::array<std::int64_t, 10> kTimes{10,        kMinute,    5 * kMinute, 15 * kMinute, kHour,
                                                4 * kHour, 12 * kHour, kDay,        3 * kDay,     7 * kDay};
  constexpr int kTimeSteps = kTimes.size();
  switch (unit) {
    case Unit::kSeconds:
      return step < kTimeSteps ? static_cast<double>(kTimes.at(step)) : HalfDecade(step - kTimeSteps + 3) * kDay;
    case Unit::kBytes:
      return kMiB * std::pow(4, step);
    case Unit::kCount:
      return std::pow(2, step);
    default:
      return HalfDecade(step) / 10;
  }
}

std::string EdgeLabel(Unit unit, double edge) {
  if (unit == Unit::kBytes) {
    std::string size = FormatBytes(edge);
    return size.erase(size.find('.'), 2);
  }
  if (unit != Unit::kSeconds) return edge < 1 ? fmt::format("{}", edge) : FormatCount(std::llround(edge));
  const std::int64_t seconds = std::llround(edge);
  if (seconds >= kDay) return FormatCount(seconds / kDay) + " d";
  if (seconds >= kHour) return fmt::format("{} h", seconds / kHour);
  return seconds >= kMinute ? fmt::format("{} min", seconds / kMinute) : fmt::format("{} s", seconds);
}

std::string RangeLabel(Unit unit, double from, double to) {
  if (unit == Unit::kCount) {
    return to == from + 1 ? EdgeLabel(unit, to) : EdgeLabel(unit, from + 1) + "–" + EdgeLabel(unit, to);
  }
  const std::string upper = EdgeLabel(unit, to);
  if (from == 0) return "up to " + upper;
  const std::string lower = EdgeLabel(unit, from);
  // `1–5 min`, but `15 min–1 h`.
  const std::size_t space = lower.find(' ');
  const bool shares_unit = space != std::string::npos && upper.ends_with(lower.substr(space));
  return (shares_unit ? lower.substr(0, space) : lower) + "–" + upper;
}

std::vector<Bin> LogarithmicBins(Unit unit, double highest) {
  constexpr double kLastEdge = 1e17;
  std::vector<Bin> bins{{"0", 0, 0}};
  double from = 0;
  for (int step = 0; from < std::min(highest, kLastEdge); ++step) {
    const double to = LogarithmicEdge(unit, step);
    bins.push_back({RangeLabel(unit, from, to), from, to});
    from = to;
  }
  if (from < highest) bins.push_back({"over " + EdgeLabel(unit, from), from, std::nullopt});
  return bins;
}

}  // namespace

std::vector<Bin> BinsFor(Unit unit, double lowest, double highest) {
  if (unit == Unit::kPercent) return PercentBins();
  if (unit == Unit::kCode) return CodeBins();
  if (unit == Unit::kStamp) return CalendarBins(std::llround(lowest), std::llround(highest));
  return LogarithmicBins(unit, highest);
}

BinFinder::BinFinder(std::span<const Bin> bins) : edges_(std::bit_ceil(bins.size()), HUGE_VAL) {
  for (std::size_t i = 0; i + 1 < bins.size(); ++i) {
    // A job that used exactly 30% must not fall short of it by the rounding of a division.
    const double to = bins[i].to.value_or(HUGE_VAL), slack = to == std::round(to) ? 1e-9 : 0;
    edges_[i] = bins[i].holds_to ? to + slack : std::nextafter(to - slack, -HUGE_VAL);
  }
}

}  // namespace effarchive
