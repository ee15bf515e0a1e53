#include "analysis/letters/follow_up.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/ranking/group.h"
#include "base/quantity.h"
#include "model/workload.h"
#include "query/group/grouping.h"
#include "query/scan/data_days.h"
#include "result/readable.h"

namespace effarchive {
namespace {

constexpr std::array kOutcomeNames{"cured", "better", "the same", "stopped", "not measured", "too early"};

// The places of the follow-ups of each user and workload.
using Followed = std::map<std::pair<std::string, std::string>, std::vector<std::size_t>>;

struct LaterJobs {
  const Followed* followed;
  const std::vector<FollowUp>* results;
  std::map<std::size_t, Totals> totals;

  void Add(const Job& job, const Share& /*share*/) {
    const auto found = followed->find({job.user.str(), WorkloadOf(job.name.view())});
    if (found == followed->end()) return;
    for (const std::size_t place : found->second) {
      const Window after = (*results)[place].after;
      const std::optional<Share> share = ShareIn(job, after);
      if (share && after.Holds(job.start)) totals[place].Add(job, *share, kNeedsOfRank.sums);
    }
  }
  void operator+=(const LaterJobs& other) {
    for (const auto& [place, more] : other.totals) totals[place] += more;
  }
};

// A letter that was drafted after the archive's last job is a trial on old data, and is followed from its period's end.
std::int64_t StartOfFollowUp(const LoggedWorkload& letter, Window archived, Zone& zone) {
  const std::int64_t drafted = zone.ToEpoch(letter.day);
  const bool is_recent = drafted < archived.until || drafted - letter.period.until < 31 * kDay;
  return std::max(letter.period.until, is_recent ? drafted : 0);
}

void JudgeOutcome(const Group& later, const RankingSettings& settings, FollowUp& result) {
  constexpr double kClearlyLess = 0.75;
  const LoggedWorkload& before = result.before;
  result.jobs = later.totals.jobs;
  result.held_hours = later.totals["judged_held_ms"].Hours();
  result.wasted_hours = later.WastedHours();
  result.explained_share = later.ExplainedShare();
  result.outcome = later.HasJobs() ? FollowUp::Outcome::kUnmeasured : FollowUp::Outcome::kStopped;
  if (!later.HasJobs()) result.won_back_hours = 0;
  if (!later.ExplainedShare() || later.JudgedShare() < 50) return;

  const double wasted = result.wasted_hours.value_or(0), needed = result.held_hours.value_or(0) - wasted;
  const double in_old_way = needed * before.wasted_hours / std::max(before.held_hours - before.wasted_hours, 1e-9);
  result.outcome = later.ExplainedShare() < settings.min_reclaimable_percent ? FollowUp::Outcome::kCured
                   : wasted < kClearlyLess * in_old_way                      ? FollowUp::Outcome::kBetter
                                                                             : FollowUp::Outcome::kSame;
  // Jobs that did next to nothing would otherwise give a figure without bounds.
  const double at_old_pace =
      before.wasted_hours * OrNan(Number(result.after.Seconds())) / OrNan(Number(before.period.Seconds()));
  const double most = std::fmax(before.wasted_hours, at_old_pace);
  result.won_back_hours = result.outcome == FollowUp::Outcome::kSame ? 0 : std::clamp(in_old_way - wasted, 0.0, most);
}

Cell ShareWasted(Real wasted, Real held) { return wasted && held > 0 ? Cell(100 * *wasted / OrNan(held)) : Cell(); }

double SumWonBack(std::span<const FollowUp> results) {
  double hours = 0;
  for (const FollowUp& one : results) hours += one.won_back_hours.value_or(0);
  return hours;
}

}  // namespace

std::vector<FollowUp> FollowUpLetters(const AnalysedArchive& archive, const Filter& filter,
                                      std::span<const LoggedWorkload> log) {
  Zone zone = archive.archive.zone();
  const Window archived = archive.site().span();
  std::vector<FollowUp> results;
  for (const LoggedWorkload& letter : log)
    results.push_back({letter, {StartOfFollowUp(letter, archived, zone), archived.until}});
  std::ranges::stable_sort(results, {}, [](const FollowUp& one) { return one.after.since; });
  Followed followed;
  std::set<std::string, std::less<>> users;
  for (std::size_t i = 0; i < results.size(); ++i) {
    std::vector<std::size_t>& places = followed[{results[i].before.user, results[i].before.workload}];
    if (!places.empty()) results[places.back()].after.until = std::min(results[i].after.since, archived.until);
    places.push_back(i);
    users.insert(results[i].before.user);
  }
  for (FollowUp& one : results) one.after = one.after.Within(filter.window);

  Filter theirs = filter;
  theirs.Require(&Job::user, [&](const Job& job) { return users.contains(job.user.view()); });
  LaterJobs later{&followed, &results};
  const FieldSet fields = kNeedsOfRank.Fields() | WindowFields() | FieldSet(&Job::user, &Job::name);
  for (const auto& [key, some] : GroupJobs(archive.source, theirs, {}, fields, later)) later += some;

  for (std::size_t i = 0; i < results.size(); ++i) {
    Group group;
    group.totals = later.totals[i];
    // A few quiet days do not show that a workload has stopped.
    const bool has_had_time = results[i].after.Seconds() >= std::min(7 * kDay, results[i].before.period.Seconds());
    if (group.HasJobs() || has_had_time) JudgeOutcome(group, archive.site_settings.ranking, results[i]);
  }
  return results;
}

Table FollowUpTable(std::span<const FollowUp> results, Zone zone) {
  using enum Unit;
  using enum Ideal;
  Table table{"After the letters",
              {{"user", "User"},
               {"workload", "Workload"},
               {"date", "Letter", kDate, kNone, 3},
               {"outcome", "Outcome"},
               {"findings", "About", kText, kNone, 4},
               {"jobs_before", "Jobs before", kCount, kNone, 2},
               {"wasted_hours_before", "Wasted before", kHours, kNone, 1},
               {"wasted_share_before", "Share before", kPercent},
               {"followed_from", "From", kDate, kNone, 5},
               {"followed_to", "To", kDate, kNone, 5},
               {"jobs_after", "Jobs after", kCount, kNone, 2},
               {"wasted_hours_after", "Wasted after", kHours, kNone, 1},
               {"wasted_share_after", "Share after", kPercent},
               {"explained_share_after", "With a cause", kPercent},
               {"won_back_hours", "Won back core-h", kHours}}};
  for (const FollowUp& one : results) {
    const LoggedWorkload& before = one.before;
    const bool is_followed = one.after.Seconds() > 0;
    const DaySpan days = is_followed ? DaysOf(one.after, zone) : DaySpan{};
    table.rows.push_back(
        {before.user, ToCell(before.workload), before.day, kOutcomeNames.at(static_cast<std::size_t>(one.outcome)),
         ToCell(before.findings), before.jobs, before.wasted_hours, ShareWasted(before.wasted_hours, before.held_hours),
         is_followed ? days.first : Cell(), is_followed ? days.last : Cell(), one.jobs, ToCell(one.wasted_hours),
         ShareWasted(one.wasted_hours, one.held_hours), ToCell(one.explained_share), ToCell(one.won_back_hours)});
  }
  if (results.size() < 2) return table;
  table.total.resize(table.headings.size(), "");
  table.total.front() = "Total";
  table.total.back() = SumWonBack(results);
  return table;
}

std::string SumUpFollowUps(std::span<const FollowUp> results) {
  std::vector<std::string> counts;
  for (std::size_t i = 0; i < kOutcomeNames.size(); ++i) {
    if (const auto count = std::ranges::count(results, static_cast<FollowUp::Outcome>(i), &FollowUp::outcome))
      counts.push_back(fmt::format("{} {}", FormatCount(count), kOutcomeNames.at(i)));
  }
  return fmt::format("{} core-hours were won back, from {} that we wrote about{}{}.",
                     ReadableNumber(Unit::kHours, SumWonBack(results)), Plural(std::ssize(results), "workload"),
                     counts.empty() ? "" : ": ", ListInWords(counts));
}

}  // namespace effarchive
