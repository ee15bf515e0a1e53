#include "query/scan/data_days.h"
#include "query/group/grouping.h"

#include <algorithm>
#include <memory>

namespace effarchive {

DaySpan DaysOf(Window window, Zone& zone) {
  return {zone.ToWall(window.since) / kDay * kDay, zone.ToWall(window.until - 1) / kDay * kDay};
}

void DataDays::Add(const Job& job, const Share& /*share*/) {
  constexpr std::int64_t kYear10000 = 253'402'300'800;
  for (const Number moment : {job.submit, job.start, job.end}) {
    if (!window_.Holds(moment) || moment < 0 || moment > kYear10000) continue;
    const auto day = static_cast<std::size_t>(zone_.ToWall(*moment) / kDay);
    if (day >= days_.size()) days_.resize(day + 1);
    days_[day] = true;
  }
}

void DataDays::operator+=(const DataDays& other) {
  days_.resize(std::max(days_.size(), other.days_.size()));
  for (std::size_t day = 0; day < other.days_.size(); ++day) days_[day] = days_[day] || other.days_[day];
}

std::vector<DaySpan> DataDays::Spans() const {
  std::vector<DaySpan> spans;
  for (std::int64_t day = 0; day < std::ssize(days_); ++day) {
    if (!days_[day]) continue;
    if (day == 0 || !days_[day - 1]) spans.push_back({day * kDay, 0});
    spans.back().last = day * kDay;
  }
  return spans;
}

std::vector<DaySpan> DaysWithData(const JobSource& source, const Filter& filter) {
  DataDays days(source.zone(), filter.window);
  for (const auto& [key, some] : GroupJobs(source, filter, {}, DataDays::kFields, days)) days += some;
  return days.Spans();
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
