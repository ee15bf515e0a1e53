#include <fmt/format.h>

#include <set>

#include "analysis/review/sections.h"
#include "analysis/review/tables.h"
#include "base/quantity.h"

namespace effarchive {
namespace {

std::string AlertOn(const BudgetStatus& budget) {
  constexpr std::array kPaces{"", "runs out early", "used up"};
  if (budget.pace == BudgetStatus::Pace::kLasts) return budget.HasAlert() ? "wasteful" : "";
  const char* habit = budget.standing == Group::Standing::kEfficient ? ", efficient"
                      : budget.WastesLittle()                        ? ", mostly well used"
                      : budget.IsWasteful()                          ? ", wasteful"
                                                                     : "";
  return std::string(kPaces.at(static_cast<std::size_t>(budget.pace))) + habit;
}

Table BudgetTable(std::span<const BudgetStatus> budgets) {
  using enum Unit;
  Table table{.headings = {{.name = "account", .title = "Account", .details = "members"},
                           {"resource", "Resource"},
                           {"alert", "Alert", kText, Ideal::kBlank},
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
                           {"wasted_share", "Share wasted", kPercent},
                           {"note", "Note"},
                           {"contact", "Contact"}}};
  for (const BudgetStatus& one : budgets) {
    const Real used = one.used_hours;
    table.rows.push_back({one.account, ToCell(one.Unit()), AlertOn(one), one.first_day, one.last_day, one.hours,
                          ToCell(used), used ? one.hours - *used : Cell(), used ? 100 * *used / one.hours : Cell(),
                          one.time_share, ToCell(one.hours_per_day), ToCell(one.projected_share), ToCell(one.runs_out),
                          ToCell(one.efficiency), ToCell(one.wasted_share), one.note, one.contact});
  }
  return Columns(std::move(table),
                 "account,resource,alert?,start,end,budget_hours,used_hours,remaining_hours,used_share,time_share,"
                 "hours_per_day,projected_share,runs_out,efficiency,wasted_share,note?,contact?");
}

Chart PaceAgainstWaste(std::span<const BudgetStatus> budgets) {
  Chart chart{.kind = Chart::Kind::kScatter,
              .data = {"Need against waste: beyond 100% a budget runs out early",
                       {{"account", "Account"},
                        {"projected_share", "Projected use at the end, % of the budget", Unit::kNumber},
                        {"wasted_share", "Share wasted", Unit::kPercent}}},
              .ceiling = 100,
              .is_illustration = true};
  for (const BudgetStatus& one : budgets) {
    if (one.projected_share > 0 && one.wasted_share)
      chart.data.rows.push_back(
          {one.account + (one.IsOfGpus() ? " (GPU)" : ""), ToCell(one.projected_share), ToCell(one.wasted_share)});
  }
  return chart;
}

// A misspelt account shows as one budget without jobs and one account without a budget.
std::string DescribeUnbudgeted(const Figures& figures) {
  std::set<std::string_view> accounts;
  for (const Group& account : figures.accounts.groups) accounts.insert(account.name());
  for (const BudgetStatus& budget : figures.budgets) accounts.erase(budget.account);
  accounts.erase("");
  if (accounts.empty()) return {};
  constexpr std::size_t kMostNamed = 12;
  const auto last_named = std::next(accounts.begin(), std::min(kMostNamed, accounts.size()));
  return fmt::format("{} ran jobs without a budget: {}{}.", Plural(std::ssize(accounts), "account"),
                     fmt::join(accounts.begin(), last_named, ", "), last_named == accounts.end() ? "" : " and others");
}

}  // namespace

Blocks BudgetsSection(const Review& review, const Figures& figures) {
  if (figures.budgets.empty())
    return {Note(review.is_per_account ? "No budget was given for this account."
                                       : "No budgets were given: see --budgets.")};
  Blocks blocks{Note(fmt::format(
      "Use counts from a budget's start to the end of this period, and is projected at the same rate. Where days have "
      "no data, at least this much was used. Wasteful means that {:g}% or more was wasted.",
      BudgetStatus::kWastefulPercent))};
  if (const std::string unbudgeted = DescribeUnbudgeted(figures); !unbudgeted.empty())
    blocks.emplace_back(Note(unbudgeted));
  blocks.emplace_back(BudgetTable(figures.budgets));
  if (!review.is_per_account) blocks.emplace_back(PaceAgainstWaste(figures.budgets));
  return blocks;
}

}  // namespace effarchive
