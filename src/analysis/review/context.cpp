#include "analysis/review/context.h"

#include <fmt/format.h>

#include "analysis/ranking/group.h"
#include "base/calendar.h"
#include "base/strings.h"
#include "system/keyed_hash.h"

namespace effarchive {
namespace {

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
