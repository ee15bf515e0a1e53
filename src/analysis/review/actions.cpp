#include <fmt/format.h>

#include <algorithm>

#include "analysis/review/sections.h"
#include "analysis/review/tables.h"

namespace effarchive {
namespace {

constexpr std::size_t kMostActedOn = 3;

// Each of these is empty where there is nothing to say.

std::string NameFew(std::string_view before, std::span<const std::string> all, std::string_view after = ".") {
  const auto named = all.first(std::min(kMostActedOn, all.size()));
  if (named.empty()) return {};
  return fmt::format("{}{}{}{}", before, fmt::join(named, "; "),
                     all.size() > named.size() ? fmt::format("; and {} more", all.size() - named.size()) : "", after);
}

std::string TopAccounts(const Figures& figures) {
  std::vector<std::string> named;
  double hours = 0;
  for (const Group& account : figures.accounts.groups) {
    if (named.size() == kMostActedOn || !account.rank || account.name().empty()) continue;
    const std::string note = account.Remark();
    hours += account.WastedHours().value_or(0);
    named.push_back(fmt::format("{} ({} core-hours{}{})", account.name(), Quoted(Unit::kHours, account.WastedHours()),
                                note.empty() ? "" : ", ", note));
  }
  if (hours == 0) return {};
  const double share = 100 * hours / figures.overall().WastedHours().value_or(hours);
  return NameFew("", named, fmt::format(": {:.0f}% of all the waste.", share));
}

std::string Largest(const Figures& figures, Real (Group::*hours)() const, std::string_view what) {
  const Real all = (figures.overall().*hours)();
  if (all < 1) return {};
  const std::vector<Group>& accounts = figures.accounts.groups;
  const auto largest = std::ranges::max_element(accounts, {}, hours);
  const bool has_culprit = accounts.size() > 1 && !largest->name().empty();
  return fmt::format(
      "{} {}{}.", Quoted(Unit::kHours, all), what,
      has_culprit ? fmt::format(", {} of them in {}", Quoted(Unit::kHours, (*largest.*hours)()), largest->name()) : "");
}

std::string ShortBudgets(const Figures& figures, bool is_wasteful, std::string_view advice) {
  std::vector<std::string> named;
  for (const BudgetStatus& budget : figures.budgets) {
    if (budget.pace == BudgetStatus::Pace::kLasts || !(is_wasteful ? budget.IsWasteful() : budget.WastesLittle()))
      continue;
    named.push_back(
        fmt::format("{} ({} {}, {} wasted)", budget.account, budget.Unit(),
                    budget.runs_out ? "run out on " + Quoted(Unit::kDate, Divide(budget.runs_out, 1)) : "used up",
                    Quoted(Unit::kPercent, budget.wasted_share)));
  }
  return NameFew(advice, named);
}

std::string FullPartitions(const Figures& figures) {
  constexpr double kFullPercent = 85;
  std::vector<std::string> named;
  for (const Group& group : figures.partitions.groups) {
    const Real allocated = std::max(group.ShareOfCpuCapacity(), group.ShareOfGpuCapacity());
    if (allocated < kFullPercent) continue;
    named.push_back(fmt::format("{} ({} allocated, median wait {})", group.partitions.front()->name,
                                Quoted(Unit::kPercent, allocated), Quoted(Unit::kSeconds, group.MedianWait())));
  }
  return NameFew("", named);
}

}  // namespace

Facts ThingsToActOn(const Figures& figures) {
  Facts actions{.title = "To act on"};
  const auto add = [&](const char* name, const char* title, std::string sentence) {
    if (!sentence.empty()) actions.facts.push_back({{name, title}, std::move(sentence)});
  };
  add("top_accounts", "Most to win back", TopAccounts(figures));
  add("idle_gpus", "Idle GPUs", Largest(figures, &Group::WastedGpuHours, "GPU-hours sat idle"));
  add("losses", "Lost work",
      Largest(figures, &Group::LostCoreHours, "core-hours went to jobs that failed or were killed"));
  const bool is_for_committee = figures.account.empty();
  add("budgets_wasteful", "Running out, with waste",
      ShortBudgets(figures, true,
                   is_for_committee ? "Advise before granting more: " : "Less waste would make the award last: "));
  add("budgets_efficient", "Running out, well used", ShortBudgets(figures, false, "More hours would be well used: "));
  add("full_partitions", "Nearly full", FullPartitions(figures));
  return actions;
}

}  // namespace effarchive
