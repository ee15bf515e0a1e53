#include "query/scan/data_days.h"

#include <algorithm>
#include <memory>
#include <set>

namespace effarchive {

DaySpan DaysOf(Window window, Zone& zone) {
  return {zone.ToWall(window.since) / kDay * kDay, zone.ToWall(window.until - 1) / kDay * kDay};
}

std::vector<DaySpan> DaysWithData(const JobSource& source, const Filter& filter) {
  std::set<std::int64_t> days;
  source.ScanInOrder(filter, {&Job::submit, &Job::start, &Job::end}, [&] {
    const auto seen = std::make_shared<std::set<std::int64_t>>();
    auto visit = [seen, &filter, zone = source.zone()](std::span<const Job* const> jobs) mutable {
      for (const Job* job : jobs) {
        for (const Number moment : {job->submit, job->start, job->end}) {
          if (filter.window.Holds(moment)) seen->insert(zone.ToWall(*moment) / kDay * kDay);
        }
      }
    };
    return JobSource::OrderedVisitor{std::move(visit), [seen, &days] { days.merge(*seen); }};
  });
  std::vector<DaySpan> spans;
  for (const std::int64_t day : days) {
    if (spans.empty() || spans.back().last + kDay < day) spans.push_back({day, day});
    spans.back().last = day;
  }
  return spans;
}

std::vector<DaySpan> DaysWithout(const std::vector<DaySpan>& with_data, DaySpan period) {
  std::vector<DaySpan> gaps;
  for (const DaySpan span : with_data) {
    if (span.first > period.first && period.first <= period.last)
      gaps.push_back({period.first, std::min(span.first - kDay, period.last)});
    period.first = std::max(period.first, span.last + kDay);
  }
  if (period.first <= period.last) gaps.push_back(period);
  return gaps;
}

std::int64_t CountDays(std::span<const DaySpan> spans) {
  std::int64_t days = 0;
  for (const DaySpan span : spans) days += span.days();
  return days;
}

Table TableOfDays(std::span<const DaySpan> spans) {
  using enum Unit;
  Table table{.headings = {{"first_day", "From", kDate}, {"last_day", "To", kDate}, {"days", "Days", kCount}}};
  for (const DaySpan span : spans) table.rows.push_back({span.first, span.last, span.days()});
  return table;
}

}  // namespace effarchive
