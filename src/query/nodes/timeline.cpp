#include "query/nodes/timeline.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace effarchive {
namespace {

using Interval = Timeline::Interval;
using Intervals = std::vector<Interval>;

Intervals IntervalsOf(const Stretch& stretch, Window span) {
  Intervals intervals;
  const std::int64_t step_s = stretch.step_s;
  const std::int64_t first = std::max<std::int64_t>(span.since - stretch.start, 0) / step_s;
  const std::int64_t last =
      std::min<std::int64_t>((span.until - stretch.start + step_s - 1) / step_s, std::ssize(stretch.samples));
  intervals.reserve(std::max<std::int64_t>(last - first, 0));
  for (std::int64_t i = first; i < last; ++i) {
    const std::int64_t from = stretch.start + i * step_s;
    if (!std::isnan(stretch.samples[i])) intervals.push_back({from, from + step_s, from, step_s, stretch.samples[i]});
  }
  return intervals;
}

// The lowest wins. It depends on the sample alone, so the order of ingest cannot show.
auto PrecedenceOf(const Interval& interval) {
  return std::tuple(interval.step_s, -interval.value, interval.sample_from);
}

void AppendPart(Interval part, std::int64_t from, std::int64_t until, Intervals& out) {
  if (!out.empty() && out.back().until == from && PrecedenceOf(out.back()) == PrecedenceOf(part)) {
    out.back().until = until;
    return;
  }
  part.from = from;
  part.until = until;
  out.push_back(part);
}

Intervals Overlay(std::span<const Interval> a, std::span<const Interval> b) {
  Intervals out;
  out.reserve(a.size() + b.size());
  for (std::int64_t now = -Window::kOpen; !a.empty() || !b.empty();) {
    const Interval* best = nullptr;
    std::int64_t next_change = Window::kOpen;
    for (const std::span<const Interval> side : {a, b}) {
      if (side.empty()) continue;
      const bool has_begun = side.front().from <= now;
      next_change = std::min(next_change, has_begun ? side.front().until : side.front().from);
      if (has_begun && (!best || PrecedenceOf(side.front()) < PrecedenceOf(*best))) best = &side.front();
    }
    if (best) AppendPart(*best, now, next_change, out);
    now = next_change;
    if (!a.empty() && a.front().until <= now) a = a.subspan(1);
    if (!b.empty() && b.front().until <= now) b = b.subspan(1);
  }
  return out;
}

// By halves, so that many short stretches cost little more than one long one.
Intervals OverlayAll(std::span<const Stretch> stretches, Window span) {  // NOLINT(misc-no-recursion)
  if (stretches.size() <= 1) return stretches.empty() ? Intervals() : IntervalsOf(stretches.front(), span);
  const std::size_t half = stretches.size() / 2;
  return Overlay(OverlayAll(stretches.first(half), span), OverlayAll(stretches.subspan(half), span));
}

}  // namespace

SampleSum& SampleSum::operator+=(const SampleSum& other) {
  if (other.covered_s == 0) return *this;
  highest = covered_s > 0 ? std::max(highest, other.highest) : other.highest;
  integral += other.integral;
  covered_s += other.covered_s;
  whole_integral += other.whole_integral;
  whole_s += other.whole_s;
  whole_rows += other.whole_rows;
  return *this;
}

Timeline::Timeline(std::span<const Stretch> stretches, Window span) : intervals_(OverlayAll(stretches, span)) {}

Window Timeline::WholeSamplesOf(Window span) const {
  Window whole{Window::kOpen, -Window::kOpen};
  for (const Interval& one : intervals_) {
    if (one.sample_from >= span.since && one.sample_from + one.step_s <= span.until)
      whole = whole.Joined({one.from, one.until});
  }
  return whole.Seconds() > 0 ? whole : span;
}

SampleSum Timeline::Over(Window span) const {
  SampleSum measure;
  if (span.since >= span.until) return measure;
  auto interval = std::ranges::upper_bound(intervals_, span.since, {}, &Interval::until);
  for (; interval != intervals_.end() && interval->from < span.until; ++interval) {
    const std::int64_t seconds = span.Within({interval->from, interval->until}).Seconds();
    const double integral = interval->value * static_cast<double>(seconds);
    measure += seconds == interval->step_s ? SampleSum{integral, interval->value, seconds, integral, seconds, 1}
                                           : SampleSum{integral, interval->value, seconds};
  }
  return measure;
}

}  // namespace effarchive
