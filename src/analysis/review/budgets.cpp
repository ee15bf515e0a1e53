#include <fmt/format.h>

#include <set>

#include "analysis/review/sections.h"
#include "analysis/review/tables.h"
#include "base/quantity.h"

namespace effarchive {
namespace {

Chart PaceAgainstWaste(const Table& budgets) {
  Chart chart{.kind = Chart::Kind::kScatter,
              .data = {"Need against waste: beyond 100% a budget runs out early",
                       {{"account", "Account"},
                        {"projected_share", "Projected use at the end, % of the budget", Unit::kNumber},
                        {"wasted_share", "Reclaimable share", Unit::kPercent}}},
              .ceiling = 100,
              .is_illustration = true};
  for (const Row& row : budgets.rows) {
    const Real projected = FigureIn(budgets, row, "projected_share");
    const Real wasted = FigureIn(budgets, row, "wasted_share");
    const bool is_of_gpus = TextOf(CellIn(budgets, row, "resource")).starts_with("GPU");
    const std::string label = fmt::format("{}{}", TextOf(row.front()), is_of_gpus ? " (GPU)" : "");
    if (projected > 0 && wasted) chart.data.rows.push_back({label, ToCell(projected), ToCell(wasted)});
  }
  return chart;
}

// A misspelt account shows as one budget without jobs and one account without a budget.
std::string DescribeUnbudgeted(const Figures& figures) {
  std::set<std::string_view> accounts;
  for (const Row& row : figures.accounts.rows) accounts.insert(TextOf(row.front()));
  for (const Row& row : figures.budgets.rows) accounts.erase(TextOf(row.front()));
  accounts.erase("");
  if (accounts.empty()) return {};
  constexpr std::size_t kMostNamed = 12;
  const auto last_named = std::next(accounts.begin(), std::min(kMostNamed, accounts.size()));
  return fmt::format("{} ran jobs without a budget: {}{}.", Plural(std::ssize(accounts), "account"),
                     fmt::join(accounts.begin(), last_named, ", "), last_named == accounts.end() ? "" : " and others");
}

}  // namespace

Section BudgetsSection(const Review& review, const Figures& figures) {
  Section section{"budgets", "Budgets"};
  if (figures.budgets.rows.empty()) {
    section.blocks.emplace_back(Note(review.is_per_account ? "No budget was given for this account."
                                                           : "No budgets were given: see --budgets."));
    return section;
  }
  section.blocks.emplace_back(Note(
      "Use counts from a budget's start to the end of this period, and is projected at the same rate. Where days have "
      "no data, at least this much was used. Wasteful is 40% or more reclaimable."));
  if (std::string unbudgeted = DescribeUnbudgeted(figures); !unbudgeted.empty()) {
    section.blocks.emplace_back(Note(std::move(unbudgeted)));
  }
  Table table =
      Columns(figures.budgets,
              "account,resource,alert?,start,end,budget_hours,used_hours,remaining_hours,used_share,time_share,"
              "hours_per_day,projected_share,runs_out,efficiency,wasted_share,note?,contact?");
  HeadingIn(table, "account").details = "members";
  section.blocks.emplace_back(std::move(table));
  if (!review.is_per_account) section.blocks.emplace_back(PaceAgainstWaste(figures.budgets));
  return section;
}

}  // namespace effarchive
