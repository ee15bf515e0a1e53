#include "analysis/review/context.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>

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
  Filter looked_at;
  if (!request.clusters.empty()) looked_at.RequireAnyOf(&Job::cluster, request.clusters);
  looked_at.window = history;
  days_with_data = DaysWithData(source, looked_at);
}

std::string Review::TitleOf(std::string_view kind) const {
  return fmt::format("{}{}{}, {}", request.site_name, request.site_name.empty() ? "" : ": ", kind, period_name);
}

std::string Review::DescribeScope(const Group& all) const {
  std::set<std::string_view> clusters;
  for (const PartitionProfile* partition : all.partitions) clusters.insert(partition->cluster);
  clusters.erase("");
  const DaySpan days = DaysIn(period);
  std::vector<std::string> parts;
  if (!clusters.empty()) parts.push_back(fmt::to_string(fmt::join(clusters, ", ")));
  parts.push_back(fmt::format("{} to {} ({})", FormatDay(days.first), FormatDay(days.last), source.zone().name()));
  if (!request.selection.empty()) parts.push_back("only " + request.selection);
  return fmt::to_string(fmt::join(parts, " · "));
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
