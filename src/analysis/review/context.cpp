#include "analysis/review/context.h"

#include <fmt/format.h>

#include <array>

#include "analysis/ranking/group.h"
#include "base/calendar.h"
#include "base/strings.h"
#include "system/keyed_hash.h"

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

std::string PseudonymOf(std::string_view key, Privacy privacy, std::string_view name) {
  const std::string_view kind = privacy == Privacy::kUser ? "user" : privacy == Privacy::kContact ? "contact" : "job";
  return fmt::format("{}-{:010x}", kind, KeyedHash(key, fmt::format("{}\n{}", kind, name)) >> 24U);
}

}  // namespace

Review::Review(const AnalysedArchive& analysed, const ReviewRequest& asked, bool per_account)
    : archive(analysed),
      source(analysed.source),
      site(analysed.site()),
      judge(analysed.judge()),
      request(asked),
      is_per_account(per_account),
      scope(*FindGroupKeys(per_account ? "account" : "all").front()),
      period(asked.filter.window) {
  if (request.pseudonym_key) source.HidePeople(std::bind_front(PseudonymOf, HashKeyOf(*request.pseudonym_key)));
  Zone zone = source.zone();
  previous = PreviousWindow(period, zone);
  trend = {zone.ToEpoch(StartOfMonth(zone.ToWall(period.until - 1), 1 - kTrendMonths)), period.until};
  period_name = NameOfPeriod(period, zone);
  previous_name = NameOfPeriod(previous, zone);

  history = {std::min(trend.since, previous.since), period.until};
  for (const Budget& budget : request.budgets) history.since = std::min(history.since, zone.ToEpoch(budget.start));
  Filter looked_at = request.cluster_filter;
  looked_at.window = history;
  days_with_data = DaysWithData(source, looked_at);
}

Filter Review::During(Window window) const {
  Filter filter = request.filter;
  filter.window = window;
  return filter;
}

DaySpan Review::DaysIn(Window window) const {
  Zone zone = source.zone();
  return DaysOf(window, zone);
}

}  // namespace effarchive
