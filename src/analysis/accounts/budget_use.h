// How each budget stands at the end of a period.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/ranking/group.h"
#include "model/budget.h"

namespace effarchive {

struct BudgetStatus {
  enum class Pace : std::uint8_t { kLasts, kRunsOutEarly, kUsedUp };
  static constexpr double kWastefulPercent = 40;

  Budget budget;                      // Its account is spelt as the jobs spell it.
  double awarded = 0, topped_up = 0;  // The first includes the second, which is of the top-ups so far.
  double time_share = 0;
  Real used, per_day, projected_share, efficiency, wasted_share;
  Number runs_out;  // Unknown if it is used up already, has ended, or lasts.
  Pace pace = Pace::kLasts;
  Group::Standing standing = Group::Standing::kUnjudged;  // Of the jobs that have spent it.
  std::string note;

  std::string_view Unit() const { return UnitOf(budget.resource).words; }
  Real Remaining() const { return used ? Real(awarded - *used) : used; }
  bool IsWasteful() const { return standing == Group::Standing::kRanked && wasted_share >= kWastefulPercent; }
  bool WastesLittle() const { return standing >= Group::Standing::kMostlyWellUsed; }
  bool HasAlert() const { return pace != Pace::kLasts || IsWasteful(); }
};

// Every job counts, whatever a command selects. Without an end, the period ends with the archive's last day.
// Judging the jobs' waste takes many times as long as the rest. Those with an alert come first.
std::vector<BudgetStatus> CountBudgets(const AnalysedArchive& archive, std::span<const Budget> budgets, Window period,
                                       bool judges);

bool Covers(const Budget& budget, const AccountTree& tree, std::string_view account, std::string_view cluster);

// With every column that `budgets` or a review shows.
Table BudgetTable(std::span<const BudgetStatus> budgets, const CellReader& cells);

}  // namespace effarchive
