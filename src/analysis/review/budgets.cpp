#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "analysis/ranking/tables.h"
#include "analysis/review/sections.h"
#include "base/quantity.h"
#include "base/strings.h"

namespace effarchive {
namespace {

// Under the names that readers of the page have always found.
Table BudgetsOfReview(const Review& review, std::span<const BudgetStatus> budgets) {
  Table table =
      Columns(BudgetTable(budgets, review.source.cells()),
              "account,cluster?,resource,alert?,start,end,awarded,topped_up?,used,remaining,used_share,time_share,"
              "per_day,projected_share,runs_out,efficiency,wasted_share,note?,contact?");
  for (const auto& [name, former] : {std::pair("awarded", "budget_hours"),
                                     {"used", "used_hours"},
                                     {"remaining", "remaining_hours"},
                                     {"per_day", "hours_per_day"}})
    HeadingIn(table, name).name = former;
  HeadingIn(table, "account").details = "members";
  return table;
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
      chart.data.rows.push_back({one.budget.account + (one.budget.resource == Budget::Resource::kGpus ? " (GPU)" : ""),
                                 ToCell(one.projected_share), ToCell(one.wasted_share)});
  }
  return chart;
}

// A misspelt account shows as one budget without jobs and one account without a budget.
std::string DescribeUnbudgeted(const Review& review, const Figures& figures) {
  std::set<std::string> awarded;
  for (const BudgetStatus& one : figures.budgets) awarded.insert(Lowercase(one.budget.account));
  const auto has_award = [&](std::string_view name) { return awarded.contains(Lowercase(name)); };
  std::set<std::string_view> accounts;
  for (const Group& account : figures.accounts.groups) {
    if (!has_award("root") && std::ranges::none_of(review.archive.accounts().LineOf(account.name(), ""), has_award))
      accounts.insert(account.name());
  }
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
  if (const std::string unbudgeted = DescribeUnbudgeted(review, figures); !unbudgeted.empty())
    blocks.emplace_back(Note(unbudgeted));
  blocks.emplace_back(BudgetsOfReview(review, figures.budgets));
  if (!review.is_per_account) blocks.emplace_back(PaceAgainstWaste(figures.budgets));
  return blocks;
}

}  // namespace effarchive
