#include "analysis/accounts/budget_use.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ctime>

#include "analysis/ranking/group_columns.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "query/group/grouping.h"
#include "query/scan/data_days.h"

namespace effarchive {
namespace {

class BudgetCounter {
 public:
  BudgetCounter(const AnalysedArchive& archive, std::span<const Budget> budgets, Window period, bool judges)
      : archive_(archive),
        tree_(archive.accounts()),
        budgets_(budgets),
        period_(period),
        judges_(judges),
        zone_(archive.archive.zone()) {
    // A period that is still running has been spent in only up to the archive's last day.
    const Number last = MinKnown(archive.archive.manifest().LastMoment(), std::time(nullptr));
    std::int64_t until = period.until;
    if (until > std::time(nullptr)) until = std::min(until, zone_.ToEpoch(zone_.ToWall(*last) / kDay * kDay + kDay));
    for (const Budget& budget : budgets) {
      by_account_.emplace(Lowercase(budget.account), passed_.size());
      passed_.push_back({zone_.ToEpoch(budget.start), std::min(zone_.ToEpoch(budget.end), until)});
      measures_ |= FindGroupColumn(UnitOf(budget.resource).column).needs.sums;
      if (budget.resource == Budget::Resource::kServiceUnits) measures_ |= SetOf({"charged_core_ms"});
    }
  }

  std::vector<BudgetStatus> Count() {
    Filter all;
    all.window = {Window::kOpen, -Window::kOpen};
    for (const Window passed : passed_) all.window = all.window.Joined(passed);
    Grouping spending(archive_.source, {FindGroupKeys("account,cluster"), {}, FieldsOf(measures_) | WindowFields()},
                      Spending{this});
    Grouping days(archive_.source, {FindGroupKeys("cluster"), {}, DataDays::kFields}, DataDays(zone_));
    all.window.until = Window::kOpen;  // A job that ran later may have been submitted on one of the days.
    archive_.source.Feed(all, {&spending, &days});
    days_ = days.TakeAll();

    std::vector<Group> spent(budgets_.size()), judged(budgets_.size());
    std::map<std::string, std::string> spellings;
    for (const auto& [key, of_account] : spending.TakeAll()) {
      spellings[Lowercase(TextOf(key.front()))] = TextOf(key.front());
      for (const Spent& some : of_account.budgets.value_or(std::vector<Spent>())) {
        spent[some.budget].totals += some.all;
        judged[some.budget].totals += IsOfGpus(some.budget) ? some.with_gpus : some.all;
      }
    }
    std::vector<BudgetStatus> statuses;
    for (std::size_t i = 0; i < budgets_.size(); ++i) {
      std::string& account = statuses.emplace_back(StatusOf(i, spent[i], judged[i])).budget.account;
      account = spellings.try_emplace(Lowercase(account), account).first->second;
    }
    std::ranges::stable_sort(statuses, {}, [](const BudgetStatus& one) { return one.budget.account; });
    std::ranges::stable_sort(statuses, std::greater(),
                             [](const BudgetStatus& one) { return std::pair(one.HasAlert(), one.projected_share); });
    return statuses;
  }

 private:
  struct Spent {
    std::size_t budget;
    Totals all, with_gpus;
  };

  // What the jobs of one account on one cluster used of each budget that covers them.
  struct Spending {
    const BudgetCounter* counter;
    std::optional<std::vector<Spent>> budgets;

    void Add(const Job& job, const Share& /*whole*/) {
      if (!budgets) budgets = counter->BudgetsOf(job);
      for (Spent& spent : *budgets) {
        const std::optional<Share> share = ShareIn(job, counter->passed_[spent.budget]);
        if (share) spent.all.Add(job, *share, counter->measures_);
        if (share && job.gpu_s > 0) spent.with_gpus.Add(job, *share, counter->measures_);
      }
    }
    void operator+=(const Spending& other) {
      if (!budgets || !other.budgets) return void(budgets = budgets ? budgets : other.budgets);
      for (std::size_t i = 0; Spent & spent : *budgets) {
        spent.all += (*other.budgets)[i].all;
        spent.with_gpus += (*other.budgets)[i++].with_gpus;
      }
    }
  };

  bool IsOfGpus(std::size_t budget) const { return budgets_[budget].resource == Budget::Resource::kGpus; }

  std::vector<Spent> BudgetsOf(const Job& job) const {
    std::set<std::string> names{"root"};
    for (const std::string_view name : tree_.LineOf(job.account.view(), job.cluster.view()))
      names.insert(Lowercase(name));
    std::vector<Spent> covering;
    for (const std::string& name : names) {
      for (auto [one, end] = by_account_.equal_range(name); one != end; ++one) {
        if (Covers(budgets_[one->second], tree_, job.account.view(), job.cluster.view()))
          covering.push_back({one->second});
      }
    }
    return covering;
  }

  const std::vector<DaySpan>& DaysWithDataOn(const std::string& cluster) {
    const auto [found, is_new] = spans_.try_emplace(cluster);
    DataDays days(zone_);
    for (const auto& [key, some] : days_) {
      if (is_new && (cluster.empty() || EqualsIgnoringCase(cluster, TextOf(key.front())))) days += some;
    }
    return is_new ? found->second = days.Spans() : found->second;
  }

  // A month that was never ingested must not slow the burn rate.
  double DaysInMonthsWithData(const std::vector<DaySpan>& with_data, Window passed) {
    double days = 0;
    for (Window month{0, passed.since}; month.until < passed.until;) {
      month = MonthAround(zone_.ToWall(month.until), zone_).Within(passed);
      if (CountDays(DaysWithout(with_data, DaysOf(month, zone_))) == DaysOf(month, zone_).days()) continue;
      days += static_cast<double>(zone_.ToWall(month.until) - zone_.ToWall(month.since)) / kDay;
    }
    return days;
  }

  static void Project(std::int64_t today, double days, BudgetStatus& status) {
    if (!status.used || days <= 0) return;
    const double per_day = *status.used / days, left = status.awarded - *status.used;
    const double to_come = per_day * static_cast<double>(status.budget.end - today) / kDay;
    status.per_day = per_day;
    status.projected_share = 100 * (*status.used + to_come) / status.awarded;
    if (left > 0 && left < to_come)
      status.runs_out = (today + static_cast<std::int64_t>(left / per_day * kDay)) / kDay * kDay;
  }

  // `judged` are those of the `spent` jobs that had the budget's resource.
  BudgetStatus StatusOf(std::size_t place, const Group& spent, Group& judged) {
    const Budget& budget = budgets_[place];
    const Window passed = passed_[place];
    const std::int64_t today = zone_.ToWall(passed.until);
    BudgetStatus status{budget};
    for (const Budget::TopUp& top_up : budget.top_ups) status.topped_up += top_up.start < today ? top_up.hours : 0;
    status.awarded = budget.hours + status.topped_up;
    status.time_share =
        100 * std::clamp(static_cast<double>(today - budget.start) / static_cast<double>(budget.end - budget.start),
                         0.0, 1.0);
    if (passed.Seconds() == 0) {
      status.note = "not started";
      return status;
    }
    const std::vector<DaySpan>& with_data = DaysWithDataOn(budget.cluster);
    const double days = DaysInMonthsWithData(with_data, passed);
    status.used =
        !spent.HasJobs() && days > 0 ? 0 : AsReal(FindGroupColumn(UnitOf(budget.resource).column).read(spent));
    status.efficiency = IsOfGpus(place) ? spent.GpuEfficiency() : spent.CpuEfficiency();
    judged.Finish(archive_);
    status.wasted_share = judged.WastedShare();
    Project(today, days, status);
    const bool is_mostly_unmeasured = judges_ && status.used > 0 && judged.JudgedShare() < 50;
    // One that ended before the period was an earlier review's business.
    if (today < budget.end || passed.until > period_.since) {
      using enum BudgetStatus::Pace;
      status.pace = status.used >= status.awarded ? kUsedUp : status.projected_share > 100 ? kRunsOutEarly : kLasts;
      if (!is_mostly_unmeasured) status.standing = judged.standing;
    }
    status.note = NoteOn(status, spent, is_mostly_unmeasured, CountDays(DaysWithout(with_data, DaysOf(passed, zone_))));
    return status;
  }

  static std::string NoteOn(const BudgetStatus& status, const Group& spent, bool is_mostly_unmeasured,
                            std::int64_t missing_days) {
    constexpr double kFarBehindPercent = 50;
    std::vector<std::string> notes;
    if (status.time_share >= 100) notes.emplace_back("ended");
    if (status.used.has_value() != spent.HasJobs())
      notes.emplace_back(spent.HasJobs() ? "use not recorded" : "no jobs");
    const double charged = spent.totals.PercentOf("charged_core_ms", "core_ms").value_or(100);
    if (status.used && status.budget.resource == Budget::Resource::kServiceUnits && charged < 99.95)
      notes.push_back(fmt::format("{:.1f}% of the hours have no service units", 100 - charged));
    if (status.used > 0 && status.projected_share < kFarBehindPercent && missing_days == 0)
      notes.emplace_back("far behind its pace");
    if (is_mostly_unmeasured) notes.emplace_back("mostly unmeasured");
    if (spent.IsDoubtful()) notes.emplace_back("some nodes not seen");
    if (missing_days > 0) notes.push_back(Plural(missing_days, "day") + " without data");
    return fmt::to_string(fmt::join(notes, "; "));
  }

  const AnalysedArchive& archive_;
  const AccountTree& tree_;
  std::span<const Budget> budgets_;
  Window period_;
  bool judges_;
  Zone zone_;
  MeasureSet measures_ = judges_ ? kStoredMeasures | kNeedsOfRank.sums : SetOf({"core_ms"});
  std::vector<Window> passed_;                          // The part of each budget that is over.
  std::multimap<std::string, std::size_t> by_account_;  // In lower case.
  std::map<Row, DataDays> days_;
  std::map<std::string, std::vector<DaySpan>> spans_;
};

std::string AlertOn(const BudgetStatus& budget) {
  constexpr std::array kPaces{"", "runs out early", "used up"};
  if (budget.pace == BudgetStatus::Pace::kLasts) return budget.HasAlert() ? "wasteful" : "";
  const char* habit = budget.standing == Group::Standing::kEfficient ? ", efficient"
                      : budget.WastesLittle()                        ? ", mostly well used"
                      : budget.IsWasteful()                          ? ", wasteful"
                                                                     : "";
  return std::string(kPaces.at(static_cast<std::size_t>(budget.pace))) + habit;
}

}  // namespace

bool Covers(const Budget& budget, const AccountTree& tree, std::string_view account, std::string_view cluster) {
  return (budget.cluster.empty() || EqualsIgnoringCase(budget.cluster, cluster)) &&
         tree.IsUnder(budget.account, account, cluster);
}

std::vector<BudgetStatus> CountBudgets(const AnalysedArchive& archive, std::span<const Budget> budgets, Window period,
                                       bool judges) {
  return budgets.empty() ? std::vector<BudgetStatus>() : BudgetCounter(archive, budgets, period, judges).Count();
}

Table BudgetTable(std::span<const BudgetStatus> budgets, const CellReader& cells) {
  using enum Unit;
  using enum Ideal;
  Table table{.headings = {{"account", "Account"},
                           {"cluster", "Cluster"},
                           {"unit", "Unit"},
                           {"resource", "Resource"},
                           {"alert", "Alert", kText, kBlank, 1},
                           {"start", "Start", kDate, kNone, 5},
                           {"end", "End", kDate, kNone, 3},
                           {"awarded", "Budget", kHours},
                           {"topped_up", "Of it topped up", kHours, kNone, 6},
                           {"used", "Used", kHours},
                           {"remaining", "Remaining", kHours},
                           {"used_share", "Share used", kPercent, kNone, 2},
                           {"time_share", "Time passed", kPercent, kNone, 4},
                           {"per_day", "Burn per day", kHours, kNone, 7},
                           {"projected_share", "Projected at end", kPercent, kNone, 7},
                           {"runs_out", "Runs out", kDate, kNone, 2},
                           {"efficiency", "Efficiency", kPercent, kHigh},
                           {"wasted_share", "Share wasted", kPercent},
                           {"note", "Note"},
                           {"contact", "Contact"}}};
  for (const BudgetStatus& one : budgets) {
    const Budget& budget = one.budget;
    table.rows.push_back({budget.account,
                          ToCell(budget.cluster),
                          ToCell(UnitOf(budget.resource).column),
                          ToCell(one.Unit()),
                          AlertOn(one),
                          budget.start,
                          budget.end - kDay,
                          one.awarded,
                          one.topped_up,
                          ToCell(one.used),
                          ToCell(one.Remaining()),
                          one.used ? 100 * *one.used / one.awarded : Cell(),
                          one.time_share,
                          ToCell(one.per_day),
                          ToCell(one.projected_share),
                          ToCell(one.runs_out),
                          ToCell(one.efficiency),
                          ToCell(one.wasted_share),
                          one.note,
                          cells.Shown(Privacy::kContact, ToCell(budget.contact))});
  }
  return table;
}

}  // namespace effarchive
