#include "query/filter/window.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/calendar.h"
#include "base/strings.h"

namespace effarchive {
namespace {

// A run that took no time still has a moment.
std::optional<Window> SpanOfRun(const RunShare& run) {
  if (!run.start) return std::nullopt;
  return Window{*run.start, *std::max(run.end, run.start + 1)};
}

// Most jobs ran once, and have both ends.
std::optional<Window> PlainSpanOf(const Job& job) {
  return !job.runs && job.start && job.end > job.start ? std::optional(Window{*job.start, *job.end}) : std::nullopt;
}

// Calls `visit` with each run and when it counts.
void ForEachDatedRun(const Job& job, auto visit) {
  bool has_started = false;
  const auto take = [&](const RunShare& run) {
    const bool never_ran = !job.start && run.elapsed_s.OrZero() == 0 && job.submit;
    if (const std::optional<Window> span = SpanOfRun(run); span && !never_ran) {
      has_started = true;
      visit(run, *span);
    }
  };
  if (job.runs) {
    std::ranges::for_each(RunsOf(job), take);
  } else {
    take(OnlyRunOf(job));
  }
  // Also where a dump has Submit and no other stamp.
  const Number moment = job.submit.Or(job.end);
  if (!has_started && moment) visit(OnlyRunOf(job), Window{*moment, *moment + 1});
}

Number PartOf(Number whole, Window span, Window part) {
  if (!whole || (part.since == span.since && part.until == span.until)) return whole;
  const auto up_to = [&](std::int64_t moment) {
    return static_cast<std::int64_t>(static_cast<__int128>(*whole) * (moment - span.since) / (span.until - span.since));
  };
  return up_to(part.until) - up_to(part.since);
}

}  // namespace

Window MonthAround(std::int64_t wall, Zone& zone) {
  return {zone.ToEpoch(StartOfMonth(wall)), zone.ToEpoch(StartOfMonth(wall, 1))};
}

std::string DescribeWindow(Window window, Zone zone) {
  const auto describe = [&](std::int64_t edge, std::int64_t day_offset) {
    const std::int64_t wall = zone.ToWall(edge);
    return wall % kDay == 0 ? FormatDay(wall + day_offset) : FormatStamp(wall);
  };
  if (window.IsAllTime()) return {};
  if (window.until == Window::kOpen) return "since " + describe(window.since, 0);
  if (window.since == -Window::kOpen) return "until " + describe(window.until, -kDay);
  const Window month = MonthAround(zone.ToWall(window.since), zone);
  if (month.since == window.since && month.until == window.until) return FormatMonth(zone.ToWall(window.since));
  return fmt::format("{} to {}", describe(window.since, 0), describe(window.until, -kDay));
}

std::string NameOfPeriod(Window window, Zone zone) {
  constexpr std::array kMonthNames{"January", "February", "March",     "April",   "May",      "June",
                                   "July",    "August",   "September", "October", "November", "December"};
  const std::int64_t since = zone.ToWall(window.since);
  const auto spans_months = [&](int months) {
    return since == StartOfMonth(since) && zone.ToWall(window.until) == StartOfMonth(since, months);
  };
  const std::string year = FormatMonth(since).substr(0, 4);
  const std::int64_t month = *ParseInteger(FormatMonth(since).substr(5)) - 1;
  if (spans_months(1)) return fmt::format("{} {}", kMonthNames.at(month), year);
  if (spans_months(3) && month % 3 == 0) return fmt::format("Q{} {}", month / 3 + 1, year);
  return spans_months(12) && month == 0 ? year : DescribeWindow(window, zone);
}

std::optional<Share> ShareIn(const Job& job, Window window) {
  if (window.IsAllTime()) return WholeOf(job);
  if (const std::optional<Window> span = PlainSpanOf(job)) {
    if (span->since >= window.since && span->until <= window.until) return WholeOf(job);
    if (span->Within(window).Seconds() == 0) return std::nullopt;
  }
  std::optional<Share> share;
  std::int64_t earlier_core_ms = 0;
  ForEachDatedRun(job, [&](const RunShare& run, Window span) {
    if (span.since < window.since)
      earlier_core_ms += PartOf(run.core_s * 1000, span, span.Within({.until = window.since})).OrZero();
    const Window part = span.Within(window);
    if (part.since >= part.until) return;
    if (!share) share.emplace();
    const Number core_ms = PartOf(run.core_s * 1000, span, part);
    share->elapsed_ms = SumKnown(share->elapsed_ms, PartOf(run.elapsed_s * 1000, span, part));
    share->core_ms = SumKnown(share->core_ms, core_ms);
    share->gpu_ms = SumKnown(share->gpu_ms, PartOf(run.gpu_s * 1000, span, part));
    share->cpu_ms = SumKnown(share->cpu_ms, PartOf(run.cpu_ms, span, part));
    if (run.cpu_ms) share->measured_core_ms = SumKnown(share->measured_core_ms, core_ms);
  });
  if (share) share->earlier_core_ms = earlier_core_ms;
  return share;
}

bool Touches(const Job& job, Window window) {
  const std::optional<Window> span = PlainSpanOf(job);
  return span ? span->Within(window).Seconds() > 0 : ShareIn(job, window).has_value();
}

std::optional<Window> SpanOf(const Job& job) {
  std::optional<Window> whole = PlainSpanOf(job);
  if (whole) return whole;
  ForEachDatedRun(job, [&](const RunShare&, Window span) {
    whole = whole ? Window{std::min(whole->since, span.since), std::max(whole->until, span.until)} : span;
  });
  return whole;
}

FieldSet WindowFields() { return kRunFields | kShareFields | &Job::submit; }

}  // namespace effarchive
