#include "analysis/review/context.h"

#include <fmt/format.h>

#include <array>
#include <set>

#include "analysis/ranking/comparison.h"
#include "analysis/review/figures.h"
#include "base/calendar.h"
#include "base/strings.h"

namespace effarchive {
namespace {

std::string NameOfPeriod(Window window, Zone& zone) {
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

}  // namespace

Review::Review(const JobSource& jobs, const Site& known, const ReviewRequest& asked, bool per_account)
    : source(jobs),
      site(known),
      request(asked),
      is_per_account(per_account),
      scope(*FindGroupKeys(per_account ? "account" : "all").front()),
      period(asked.filter.window) {
  Zone zone = source.zone();
  previous = PreviousWindow(period, zone);
  trend = {zone.ToEpoch(StartOfMonth(zone.ToWall(period.until - 1), 1 - kTrendMonths)), period.until};
  period_name = NameOfPeriod(period, zone);
  previous_name = NameOfPeriod(previous, zone);

  Filter looked_at = request.cluster_filter;
  looked_at.window = {std::min(trend.since, previous.since), period.until};
  for (const Budget& budget : request.budgets) {
    looked_at.window.since = std::min(looked_at.window.since, zone.ToEpoch(budget.start));
  }
  days_with_data = DaysWithData(source, looked_at);
}

Filter Review::During(Window window) const {
  Filter filter = request.filter;
  filter.window = window;
  return filter;
}

std::vector<DaySpan> Review::DaysMissingIn(Window window) const {
  Zone zone = source.zone();
  return DaysWithout(days_with_data, DaysOf(window, zone));
}

std::int64_t Review::CountDaysMissingIn(Window window) const { return CountDays(DaysMissingIn(window)); }

bool Review::HasPrevious() const {
  Zone zone = source.zone();
  return CountDaysMissingIn(previous) < DaysOf(previous, zone).days();
}

std::string Review::DescribeScope(const Figures& figures) const {
  std::set<std::string_view> clusters;
  for (const Row& row : figures.partitions.rows) clusters.insert(TextOf(row.front()));
  clusters.erase("");
  Zone zone = source.zone();
  const DaySpan days = DaysOf(period, zone);
  std::vector<std::string> parts;
  if (!clusters.empty()) parts.push_back(fmt::to_string(fmt::join(clusters, ", ")));
  parts.push_back(fmt::format("{} to {} ({})", FormatDay(days.first), FormatDay(days.last), zone.name()));
  if (!request.selection.empty()) parts.push_back("only " + request.selection);
  return fmt::to_string(fmt::join(parts, " · "));
}

}  // namespace effarchive
