#include "analysis/review/budget_use.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <map>

#include "analysis/ranking/fair_totals.h"
#include "base/calendar.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

constexpr double kWastefulPercent = 40, kFarBehindPercent = 50;

// The part of each budget that has passed, by its account in lower case and its position in the file.
using BudgetWindows = std::map<std::string, std::map<std::size_t, Window>>;

// What the jobs of one account used of each of its budgets.
struct AccountSpending {
  const Site* site;
  const BudgetWindows* all_windows;
  const std::map<std::size_t, Window>* windows = nullptr;
  std::map<std::size_t, FairTotals> totals;

  void Add(const Job& job, const Share& /*share*/) {
    if (!windows) windows = &WindowsOf(job);
    for (const auto& [budget, window] : *windows) {
      const std::optional<Share> share = ShareIn(job, window);
      if (!share) continue;
      FairTotals& sums = totals[budget];
      sums.site = site;
      sums.Add(job, *share);
    }
  }

  AccountSpending& operator+=(const AccountSpending& other) {
    for (const auto& [budget, sums] : other.totals) totals[budget] += sums;
    return *this;
  }

  const std::map<std::size_t, Window>& WindowsOf(const Job& job) const {
    static const std::map<std::size_t, Window> none;
    const auto found = all_windows->find(Lowercase(job.account.view()));
    return found == all_windows->end() ? none : found->second;
  }
};

// How one budget stands.
class BudgetStanding {
 public:
  BudgetStanding(const Review& review, const Budget& budget, Window passed, const FairTotals& sums)
      : review_(review), budget_(budget), sums_(sums), zone_(review.source.zone()), passed_(passed) {
    if (!HasStarted()) return;
    missing_days_ = review.CountDaysMissingIn(passed);
    const double days = DaysInMonthsWithData();
    if (sums.totals.jobs > 0) {
      used_ = (IsOfGpus() ? sums.totals.gpu_ms : sums.totals.core_ms).Hours();
    } else if (days > 0) {
      used_ = 0;
    }
    if (used_ && days > 0) per_day_ = *used_ / days;
  }

  static std::vector<Heading> Headings() {
    using enum Unit;
    return {{"account", "Account"},
            {"resource", "Resource"},
            {"start", "Start", kDate},
            {"end", "End", kDate},
            {"budget_hours", "Budget", kHours},
            {"used_hours", "Used", kHours},
            {"remaining_hours", "Remaining", kHours},
            {"used_share", "Share used", kPercent},
            {"time_share", "Time passed", kPercent},
            {"hours_per_day", "Burn per day", kHours},
            {"projected_share", "Projected at end", kPercent},
            {"runs_out", "Runs out", kDate},
            {"efficiency", "Efficiency", kPercent, Ideal::kHigh},
            {"wasted_share", "Reclaimable share", kPercent},
            {"alert", "Alert", kText, Ideal::kBlank},
            {"note", "Note"},
            {"contact", "Contact"}};
  }

  Row MakeRow(std::string account) {
    const double length = static_cast<double>(budget_.end - budget_.start);
    return {std::move(account),
            IsOfGpus() ? "GPU-hours" : "core-hours",
            budget_.start,
            budget_.end - kDay,
            budget_.hours,
            ToCell(used_),
            used_ ? Cell(budget_.hours - *used_) : Cell(),
            ToCell(ShareOfBudget(used_)),
            100 * std::clamp(static_cast<double>(Today() - budget_.start) / length, 0.0, 1.0),
            ToCell(per_day_),
            ToCell(ProjectedPercent()),
            ToCell(RunsOut()),
            ToCell(IsOfGpus() ? sums_.totals.GpuEfficiency() : sums_.totals.CpuEfficiency()),
            ToCell(WastedPercent()),
            Alert(),
            NoteOnUse(),
            ToCell(budget_.contact)};
  }

 private:
  bool IsOfGpus() const { return budget_.resource == Budget::Resource::kGpus; }
  bool HasStarted() const { return passed_.since < passed_.until; }
  std::int64_t Today() { return zone_.ToWall(passed_.until); }
  Real ShareOfBudget(Real hours) const { return hours ? Real(100 * *hours / budget_.hours) : std::nullopt; }

  // A month that was never ingested must not slow the burn rate.
  double DaysInMonthsWithData() {
    double days = 0;
    for (Window month{0, passed_.since}; month.until < passed_.until;) {
      month = MonthAround(zone_.ToWall(month.until), zone_).Within(passed_);
      if (review_.CountDaysMissingIn(month) == DaysOf(month, zone_).days()) continue;
      days += static_cast<double>(zone_.ToWall(month.until) - zone_.ToWall(month.since)) / kDay;
    }
    return days;
  }

  Real ProjectedPercent() {
    if (!used_ || !per_day_) return std::nullopt;
    return ShareOfBudget(*used_ + *per_day_ * static_cast<double>(budget_.end - Today()) / kDay);
  }

  // Unknown if it is used up already, has ended, or would last for years.
  Number RunsOut() {
    constexpr double kFarthestDays = 3650;
    if (!used_ || !per_day_ || *used_ >= budget_.hours || Today() >= budget_.end) return {};
    if (budget_.hours - *used_ > *per_day_ * kFarthestDays) return {};
    return (Today() + static_cast<std::int64_t>((budget_.hours - *used_) / *per_day_ * kDay)) / kDay * kDay;
  }

  Real WastedPercent() const {
    if (!IsOfGpus()) return sums_.reclaimable_core_ms.PercentOf(sums_.judged_core_ms);
    const Real milli = sums_.idle_gpu_milli_ms.PercentOf(sums_.totals.measured_gpu_ms);
    return milli ? Real(*milli / (100 * kMilli)) : std::nullopt;
  }

  bool IsMostlyUnmeasured() const {
    const Totals& totals = sums_.totals;
    const Real measured =
        IsOfGpus() ? totals.measured_gpu_ms.PercentOf(totals.gpu_ms) : sums_.judged_core_ms.PercentOf(totals.core_ms);
    return used_ > 0 && measured.value_or(0) < 50;
  }

  std::string Alert() {
    if (passed_.until <= review_.period.since && Today() >= budget_.end) return {};  // An earlier review's business.
    const Real wasted = IsMostlyUnmeasured() ? std::nullopt : WastedPercent();
    const bool is_wasteful = wasted >= kWastefulPercent;
    const bool is_efficient = wasted && *wasted < review_.site.settings().ranking.min_reclaimable_percent;
    if (ProjectedPercent() <= 100 && used_ < budget_.hours) return is_wasteful ? "wasteful" : "";
    return fmt::format("{}{}", used_ >= budget_.hours ? "used up" : "runs out early",
                       is_wasteful    ? ", wasteful"
                       : is_efficient ? ", efficient"
                                      : "");
  }

  std::string NoteOnUse() {
    if (!HasStarted()) return "not started";
    std::vector<std::string> notes;
    if (Today() >= budget_.end) notes.emplace_back("ended");
    if (used_ && sums_.totals.jobs == 0) notes.emplace_back("no jobs");
    if (!used_ && sums_.totals.jobs > 0) notes.emplace_back("use not recorded");
    if (used_ > 0 && ProjectedPercent() < kFarBehindPercent && missing_days_ == 0)
      notes.emplace_back("far behind its pace");
    if (IsMostlyUnmeasured()) notes.emplace_back("mostly unmeasured");
    if (missing_days_ > 0) notes.push_back(Plural(missing_days_, "day") + " without data");
    return fmt::to_string(fmt::join(notes, "; "));
  }

  const Review& review_;
  const Budget& budget_;
  const FairTotals& sums_;
  Zone zone_;
  Window passed_;
  std::int64_t missing_days_ = 0;
  Real used_, per_day_;
};

}  // namespace

Table BudgetUse(const Review& review) {
  const std::vector<Budget>& budgets = review.request.budgets;
  Table table{.headings = BudgetStanding::Headings()};
  if (budgets.empty()) return table;

  Zone zone = review.source.zone();
  // A month that is still running has been spent in only up to the archive's last day.
  Window passed{review.period.since, review.period.until};
  if (!review.days_with_data.empty() && review.period.Holds(std::time(nullptr))) {
    passed.until = std::min(passed.until, zone.ToEpoch(review.days_with_data.back().last + kDay));
  }
  BudgetWindows windows;
  for (std::size_t i = 0; i < budgets.size(); ++i) {
    const Window window{zone.ToEpoch(budgets[i].start), std::min(zone.ToEpoch(budgets[i].end), passed.until)};
    windows[Lowercase(budgets[i].account)][i] = window;
    passed.since = std::min(passed.since, window.since);
  }

  std::vector<FairTotals> spent(budgets.size());
  std::map<std::string, std::string> spellings;
  for (const auto& [key, spending] : GroupJobs(review.source, review.During(passed), FindGroupKeys("account"),
                                               FairTotals::Fields(), AccountSpending{&review.site, &windows})) {
    spellings[Lowercase(TextOf(key.front()))] = TextOf(key.front());
    for (const auto& [budget, sums] : spending.totals) spent[budget] += sums;
  }
  for (std::size_t i = 0; i < budgets.size(); ++i) {
    const std::string account = Lowercase(budgets[i].account);
    BudgetStanding standing(review, budgets[i], windows[account][i], spent[i]);
    table.rows.push_back(standing.MakeRow(spellings.try_emplace(account, budgets[i].account).first->second));
  }
  SortTable(table, SortOrder("account"));
  SortTable(table, SortOrder("projected_share"));
  const std::size_t alert = FindHeading(table.headings, "alert");
  std::stable_partition(table.rows.begin(), table.rows.end(),
                        [alert](const Row& row) { return !TextOf(row[alert]).empty(); });
  return table;
}

}  // namespace effarchive
