#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/advice/wording.h"
#include "analysis/ranking/tables.h"
#include "analysis/review/sections.h"
#include "base/quantity.h"
#include "query/scan/sorting.h"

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
        fmt::format("{} ({} {}, {} wasted)", budget.budget.account, budget.Unit(),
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

// For a PI.
std::string DescribeOwnAwards(const Figures& figures) {
  std::vector<std::string> sentences;
  for (const BudgetStatus& one : figures.budgets) {
    if (one.pace == BudgetStatus::Pace::kLasts) continue;
    sentences.push_back(one.runs_out ? fmt::format("At this pace your {} run out on {}, before the award ends.",
                                                   one.Unit(), Quoted(Unit::kDate, Divide(one.runs_out, 1)))
                                     : fmt::format("Your {} are used up.", one.Unit()));
    if (one.IsWasteful())
      sentences.push_back(
          fmt::format("{} of what your jobs held went unused, so the changes below would make them last longer.",
                      Quoted(Unit::kPercent, one.wasted_share)));
    if (one.WastesLittle()) sentences.emplace_back("They are well used, so consider asking for more.");
  }
  return JoinSentences(sentences);
}

std::string DescribeOwnChanges(const Figures& figures) {
  double hours = 0;
  for (const Row& row : figures.advice.rows)
    hours += AsReal(row[FindHeading(figures.advice.headings, "freed_hours")]).value_or(0);
  if (figures.advice.rows.empty()) return {};
  return fmt::format(
      "\"What to change\" has the lines for {} of your group.{}", Plural(std::ssize(figures.advice.rows), "job script"),
      hours < 1 ? "" : fmt::format(" They would have freed {} core-hours.", Quoted(Unit::kHours, hours)));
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
  if (!figures.account.empty()) {
    add("own_awards", "Your award", DescribeOwnAwards(figures));
    add("own_changes", "Your scripts", DescribeOwnChanges(figures));
    return actions;
  }
  add("budgets_wasteful", "Running out, with waste", ShortBudgets(figures, true, "Advise before granting more: "));
  add("budgets_efficient", "Running out, well used", ShortBudgets(figures, false, "More hours would be well used: "));
  add("full_partitions", "Nearly full", FullPartitions(figures));
  if (!figures.capacity.bottlenecks.empty()) add("bottleneck", "Longest queue", figures.capacity.bottlenecks.front());
  return actions;
}

}  // namespace effarchive
