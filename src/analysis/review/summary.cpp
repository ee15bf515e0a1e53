#include <fmt/format.h>

#include <algorithm>

#include "analysis/letters/follow_up.h"
#include "analysis/ranking/group_columns.h"
#include "analysis/ranking/tables.h"
#include "analysis/review/sections.h"
#include "base/quantity.h"

namespace effarchive {
namespace {

constexpr std::int64_t kTopUsers = 10;

Facts Headlines(const Review& review, const Figures& figures) {
  const Group& all = figures.overall();
  Facts headlines{.is_headline = true};
  const auto add = [&](std::string_view name, std::string title, const std::string& remark) {
    GroupColumn column = FindGroupColumn(name);
    column.heading.title = std::move(title);
    column.heading.title = WithCurrency(column.heading, review.site.settings().currency);
    headlines.facts.push_back({column.heading, column.read(all), IsKnown(column.read(all)) ? remark : "not measured"});
  };
  const auto measured = [](Real share) {
    return fmt::format("measured on {} of the hours", Quoted(Unit::kPercent, share));
  };

  for (const BudgetStatus& one : figures.budgets) {
    if (!review.is_per_account || !one.used || one.time_share >= 100) continue;
    headlines.facts.push_back({{fmt::format("remaining_{}", UnitOf(one.budget.resource).column),
                                fmt::format("Your {} left", one.Unit()), Unit::kHours},
                               ToCell(one.Remaining()),
                               fmt::format("of {}, until {}", Quoted(Unit::kHours, one.awarded),
                                           Quoted(Unit::kDate, Divide(one.budget.end - kDay, 1)))});
  }
  const Number users = all.users.Count();
  add("core_hours", "Core-hours allocated",
      fmt::format("to {} of {}", Plural(all.totals.jobs, "job"), users ? Plural(*users, "user") : "unknown users"));
  if (!review.is_per_account && all.ShareOfCpuCapacity()) add("allocated", "Cores allocated", "of the capacity");
  add("cpu_eff", "CPU efficiency", measured(all.CpuCoverage()));
  add("mem_eff", "Memory efficiency", measured(all.MemoryCoverage()));
  add("wasted_hours", "Core-hours wasted",
      fmt::format("{} of what measured jobs held{}", Quoted(Unit::kPercent, all.WastedShare()),
                  all.RestsOnEstimate() ? "; an estimate" : ""));
  if (all.GpuHours() > 0) {
    add("gpu_hours", "GPU-hours allocated",
        all.WastedGpuHours() ? "at least " + Quoted(Unit::kHours, all.WastedGpuHours()) + " of them idle" : "");
    add("gpu_eff", "GPU efficiency", measured(all.GpuCoverage()));
  }
  add("lost_core_hours", "Core-hours lost", "to failure, time and memory limits");
  add("wait_median_s", "Median wait", fmt::format("95% within {}", Quoted(Unit::kSeconds, all.LongWait())));
  if (const Real wasted = all.totals.AmountOf("wasted_cost_parts_ms"); all.totals.AmountOf("cost_parts_ms"))
    add("cost", "Cost", wasted ? Quoted(Unit::kHours, wasted) + " of it wasted" : "");
  return headlines;
}

void AddTopUsers(const Review& review, const Figures& figures, Blocks& blocks) {
  RankedGroups top{figures.users.keys};
  std::ranges::copy_if(figures.users.groups, std::back_inserter(top.groups),
                       [](const Group& user) { return user.rank && user.rank <= kTopUsers; });
  if (top.groups.empty()) return;
  Table table =
      TableOf(top, "user,jobs,held_hours,wasted_hours,wasted_share,wasted_cost?,wasted_hours_change?,remark?");
  table.title = review.is_per_account ? "Where your group can gain the most" : "Users to talk to first";
  table.headings.insert(table.headings.begin() + 1, {"cause", "Mainly about"});
  for (Row& row : table.rows) {
    const auto cause = figures.main_causes.find(row.front());
    row.insert(row.begin() + 1, cause == figures.main_causes.end() ? Cell() : ToCell(cause->second));
  }
  for (Heading& heading : table.headings) heading.title = WithCurrency(heading, review.site.settings().currency);
  HeadingIn(table, "user").details = "findings";
  HeadingIn(table, "wasted_hours").has_bar = true;
  blocks.emplace_back(std::move(table));
}

Block Changes(const Review& review, const Group& all) {
  if (!all.previous || !all.previous->CoreHours()) {
    return Note(fmt::format("There are no jobs in {} to compare with.", review.previous_name));
  }
  Table table = TableOf({.groups = {all}},
                        "core_hours_change,gpu_hours_change?,cpu_eff_change,mem_eff_change,idle_core_hours_change,"
                        "wasted_hours_change");
  table.title = "Change";
  table.headings.insert(table.headings.begin(), {"against", "Against"});
  table.rows.front().emplace(table.rows.front().begin(), review.previous_name);
  return table;
}

}  // namespace

Blocks SummarySection(const Review& review, const Figures& figures) {
  Blocks blocks = OpeningBlocks(review, figures.overall());
  if (!figures.HasJobs()) return blocks;

  blocks.emplace_back(Headlines(review, figures));
  Facts actions = ThingsToActOn(figures);
  if (!review.request.letters.empty() && !review.is_per_account) {
    const std::vector<FollowUp> results =
        FollowUpLetters(review.archive, review.request.filter, review.request.letters);
    actions.facts.push_back({{"letters", "After our letters"}, SumUpFollowUps(results)});
  }
  if (!actions.facts.empty()) blocks.emplace_back(std::move(actions));
  blocks.push_back(Changes(review, figures.overall()));
  AddTopUsers(review, figures, blocks);
  for (Chart& chart : SummaryCharts(review, figures)) blocks.emplace_back(std::move(chart));
  return blocks;
}

}  // namespace effarchive
