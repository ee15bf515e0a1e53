#include "analysis/review/budget_use.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <map>

#include "base/quantity.h"
#include "base/strings.h"

namespace effarchive {
namespace {

constexpr MeasureSet kBudgetMeasures = kStoredMeasures | kNeedsOfRank.sums;

// A month that was never ingested must not slow the burn rate.
double DaysInMonthsWithData(const Review& review, Window passed, Zone& zone) {
  double days = 0;
  for (Window month{0, passed.since}; month.until < passed.until;) {
    month = MonthAround(zone.ToWall(month.until), zone).Within(passed);
    if (!review.HasDataIn(month)) continue;
    days += static_cast<double>(zone.ToWall(month.until) - zone.ToWall(month.since)) / kDay;
  }
  return days;
}

void Project(const Budget& budget, std::int64_t today, double days, BudgetStatus& status) {
  constexpr double kFarthestDays = 3650;
  if (!status.used_hours || days <= 0) return;
  const double used = *status.used_hours, per_day = used / days, left = budget.hours - used;
  status.hours_per_day = per_day;
  status.projected_share = 100 * (used + per_day * static_cast<double>(budget.end - today) / kDay) / budget.hours;
  if (left > 0 && today < budget.end && left <= per_day * kFarthestDays)
    status.runs_out = (today + static_cast<std::int64_t>(left / per_day * kDay)) / kDay * kDay;
}

// `judged` are those of the `spent` jobs that had the budget's resource.
BudgetStatus StatusOf(const Review& review, const Budget& budget, Window passed, const Group& spent, Group judged) {
  constexpr double kFarBehindPercent = 50;
  Zone zone = review.source.zone();
  const std::int64_t today = zone.ToWall(passed.until);
  BudgetStatus status{
      budget.account,
      budget.resource,
      budget.start,
      budget.end - kDay,
      budget.hours,
      100 * std::clamp(static_cast<double>(today - budget.start) / static_cast<double>(budget.end - budget.start), 0.0,
                       1.0)};
  status.contact = review.source.cells().Shown(Privacy::kContact, ToCell(budget.contact));
  if (passed.Seconds() == 0) {
    status.note = "not started";
    return status;
  }
  const bool is_of_gpus = status.IsOfGpus(), has_ended = today >= budget.end;
  const double days = DaysInMonthsWithData(review, passed, zone);
  status.used_hours = !spent.HasJobs() && days > 0 ? 0 : is_of_gpus ? spent.GpuHours() : spent.CoreHours();
  status.efficiency = is_of_gpus ? spent.GpuEfficiency() : spent.CpuEfficiency();
  judged.Finish(review.archive);
  status.wasted_share = judged.WastedShare();
  Project(budget, today, days, status);
  const bool is_mostly_unmeasured = status.used_hours > 0 && judged.JudgedShare() < 50;
  // One that ended before the period was an earlier review's business.
  if (!has_ended || passed.until > review.period.since) {
    using enum BudgetStatus::Pace;
    status.pace = status.used_hours >= status.hours ? kUsedUp : status.projected_share > 100 ? kRunsOutEarly : kLasts;
    if (!is_mostly_unmeasured) status.standing = judged.standing;
  }

  const std::int64_t missing_days = review.CountDaysMissingIn(passed);
  std::vector<std::string> notes;
  if (has_ended) notes.emplace_back("ended");
  if (status.used_hours.has_value() != spent.HasJobs())
    notes.emplace_back(spent.HasJobs() ? "use not recorded" : "no jobs");
  if (status.used_hours > 0 && status.projected_share < kFarBehindPercent && missing_days == 0)
    notes.emplace_back("far behind its pace");
  if (is_mostly_unmeasured) notes.emplace_back("mostly unmeasured");
  if (missing_days > 0) notes.push_back(Plural(missing_days, "day") + " without data");
  status.note = fmt::to_string(fmt::join(notes, "; "));
  return status;
}

}  // namespace

void BudgetCounter::Spending::Add(const Job& job, const Share& /*whole*/) {
  static const std::map<std::size_t, Window> none;
  if (!windows) {
    const auto found = all_windows->find(Lowercase(job.account.view()));
    windows = found == all_windows->end() ? &none : &found->second;
  }
  for (const auto& [budget, window] : *windows) {
    const std::optional<Share> share = ShareIn(job, window);
    if (share) totals[budget].Add(job, *share, kBudgetMeasures);
    if (share && job.gpu_s > 0) totals_with_gpus[budget].Add(job, *share, kBudgetMeasures);
  }
}

void BudgetCounter::Spending::operator+=(const Spending& other) {
  for (const auto& [budget, more] : other.totals) totals[budget] += more;
  for (const auto& [budget, more] : other.totals_with_gpus) totals_with_gpus[budget] += more;
}

BudgetCounter::BudgetCounter(const Review& review)
    : review_(review),
      spending_(review.source, {FindGroupKeys("account"), {}, FieldsOf(kBudgetMeasures) | WindowFields()},
                {&windows_}) {
  Zone zone = review.source.zone();
  // A month that is still running has been spent in only up to the archive's last day.
  std::int64_t until = review.period.until;
  if (!review.days_with_data.empty() && review.period.Holds(std::time(nullptr)))
    until = std::min(until, zone.ToEpoch(review.days_with_data.back().last + kDay));
  for (std::size_t i = 0; const Budget& budget : review.request.budgets)
    windows_[Lowercase(budget.account)][i++] = {zone.ToEpoch(budget.start), std::min(zone.ToEpoch(budget.end), until)};
}

std::vector<BudgetStatus> BudgetCounter::Finish() {
  const std::vector<Budget>& budgets = review_.request.budgets;
  std::vector<Group> spent(budgets.size()), with_gpus(budgets.size());
  std::map<std::string, std::string> spellings;
  for (const auto& [key, of_account] : spending_.TakeAll()) {
    spellings[Lowercase(TextOf(key.front()))] = TextOf(key.front());
    for (const auto& [budget, totals] : of_account.totals) spent[budget].totals += totals;
    for (const auto& [budget, totals] : of_account.totals_with_gpus) with_gpus[budget].totals += totals;
  }
  std::vector<BudgetStatus> all;
  for (std::size_t i = 0; i < budgets.size(); ++i) {
    const std::string account = Lowercase(budgets[i].account);
    const bool is_of_gpus = budgets[i].resource == Budget::Resource::kGpus;
    all.push_back(StatusOf(review_, budgets[i], windows_[account][i], spent[i], is_of_gpus ? with_gpus[i] : spent[i]));
    all.back().account = spellings.try_emplace(account, budgets[i].account).first->second;
  }
  std::ranges::stable_sort(all, {}, &BudgetStatus::account);
  std::ranges::stable_sort(all, std::greater(),
                           [](const BudgetStatus& one) { return std::pair(one.HasAlert(), one.projected_share); });
  return all;
}

}  // namespace effarchive
