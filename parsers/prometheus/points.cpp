#include "parsers/prometheus/points.h"

#include <limits>

#include "base/strings.h"

namespace effarchive {
namespace {

double IntervalBefore(std::span<const Point> points, std::size_t index) {
  return points[index].moment - points[index - 1].moment;
}

Series EvenOutUnbroken(std::span<const Point> points, std::int64_t step_s, double scale) {
  const TimeGrid grid{std::llround(points.front().moment) - step_s, step_s};
  const auto steps = static_cast<std::size_t>((std::llround(points.back().moment) - grid.start + step_s - 1) / step_s);
  Series series{.start = grid.start, .step_s = step_s, .samples = std::vector<double>(steps)};
  std::vector<double> covered_s(steps);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double moment = points[i].moment, value = points[i].value;
    if (std::isnan(value)) continue;
    const bool is_alone = i == 0 || FollowsGap(points, i, step_s);
    grid.Spread(is_alone ? moment - static_cast<double>(step_s) : points[i - 1].moment, moment,
                [&](std::size_t step, double seconds) {
                  series.samples[step] += value * seconds;
                  covered_s[step] += seconds;
                });
  }
  for (std::size_t step = 0; step < steps; ++step) {
    series.samples[step] = 2 * covered_s[step] >= static_cast<double>(step_s)
                               ? series.samples[step] / covered_s[step] * scale
                               : std::numeric_limits<double>::quiet_NaN();
  }
  return series;
}

}  // namespace

std::optional<double> ParsePointValue(std::string_view text) {
  const bool is_gap = text == "NaN" || text == "+Inf" || text == "-Inf";
  return is_gap ? std::numeric_limits<double>::quiet_NaN() : ParseReal(text);
}

std::int64_t UsualStep(std::span<const Point> points) {
  constexpr std::size_t kMostLookedAt = 256;
  std::vector<double> intervals;
  for (std::size_t i = 1; i < points.size(); i += points.size() / kMostLookedAt + 1)
    intervals.push_back(IntervalBefore(points, i));
  const auto middle = intervals.begin() + (std::ssize(intervals) - 1) / 2;
  std::ranges::nth_element(intervals, middle);
  return std::max<std::int64_t>(std::llround(*middle), 1);
}

bool FollowsGap(std::span<const Point> points, std::size_t index, std::int64_t step_s) {
  constexpr double kLeeway = 1.5, kSlowestScrapeSeconds = 300;  // Prometheus itself takes an older sample for stale.
  const double interval = IntervalBefore(points, index);
  const auto is_like = [&](std::size_t other) {
    return other > 0 && other < points.size() &&
           interval <= kLeeway * std::min(IntervalBefore(points, other), kSlowestScrapeSeconds);
  };
  return interval > kLeeway * static_cast<double>(step_s) && !is_like(index - 1) && !is_like(index + 1);
}

std::vector<Series> EvenOutGauge(std::span<const Point> points, double scale) {
  constexpr std::int64_t kLongestKeptGap = 32;  // In steps. A longer one costs more than a new series does.
  const std::int64_t step_s = UsualStep(points);
  const auto is_break = [&](const Point& point, const Point& next) {
    return next.moment - point.moment > static_cast<double>(kLongestKeptGap * step_s);
  };
  std::vector<Series> all;
  while (!points.empty()) {
    const auto size =
        std::min<std::size_t>(std::ranges::adjacent_find(points, is_break) - points.begin() + 1, points.size());
    all.push_back(EvenOutUnbroken(points.first(size), step_s, scale));
    points = points.subspan(size);
  }
  return all;
}

}  // namespace effarchive
