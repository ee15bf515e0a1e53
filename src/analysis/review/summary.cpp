#include <fmt/format.h>

#include <algorithm>

#include "analysis/review/actions.h"
#include "analysis/review/caveats.h"
#include "analysis/review/sections.h"
#include "analysis/review/summary_charts.h"
#include "analysis/review/tables.h"
#include "base/strings.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

constexpr std::size_t kTopUsers = 10;

Facts Headlines(const Review& review, const Figures& figures) {
  const auto quote = [&](Unit unit, std::string_view column) { return Quoted(unit, AsReal(figures.Overall(column))); };
  Facts headlines{.is_headline = true};
  const auto add = [&](std::string_view column, std::string title, const std::string& remark) {
    Heading heading = figures.overall.headings[FindHeading(figures.overall.headings, column)];
    heading.title = std::move(title);
    headlines.facts.push_back(
        {heading, figures.Overall(column), IsKnown(figures.Overall(column)) ? remark : "not measured"});
  };
  const auto measured = [&](std::string_view column) {
    return fmt::format("measured on {} of the hours", quote(Unit::kPercent, column));
  };
  const bool is_estimated = TextOf(figures.Overall("basis")) == "estimate";

  add("core_hours", "Core-hours allocated",
      fmt::format("to {} jobs of {} users", quote(Unit::kCount, "jobs"), quote(Unit::kCount, "users")));
  add("cpu_eff", "CPU efficiency", measured("coverage"));
  add("mem_eff", "Memory efficiency", measured("mem_coverage"));
  add("reclaimable_core_hours", "Reclaimable core-hours",
      fmt::format("{} of those judged{}", quote(Unit::kPercent, "reclaimable_share"),
                  is_estimated ? "; an estimate" : ""));
  if (AsReal(figures.Overall("gpu_hours")) > 0) {
    const Real idle = AsReal(figures.Overall("idle_gpu_hours"));
    add("gpu_hours", "GPU-hours allocated", idle ? Quoted(Unit::kHours, idle) + " known to be idle" : "");
    add("gpu_eff", "GPU efficiency", measured("gpu_coverage"));
  }
  add("lost_core_hours", "Core-hours lost", "to failure, time and memory limits");
  add("wait_median_s", "Median wait", fmt::format("95% within {}", quote(Unit::kSeconds, "wait_p95_s")));
  if (IsKnown(figures.Overall("cost"))) add("cost", "Cost", review.site.settings().currency);
  return headlines;
}

Table TopUsers(const Figures& figures) {
  Table table = figures.users;
  std::erase_if(table.rows, [&](const Row& row) { return !IsKnown(CellIn(table, row, "rank")); });
  table.rows.resize(std::min(kTopUsers, table.rows.size()));
  table.total.clear();
  table = Columns(table,
                  "user,jobs,core_hours,cpu_eff,mem_eff,gpu_eff?,reclaimable_core_hours,reclaimable_share,"
                  "reclaimable_core_hours_change?,note?");
  table.title = "Users to talk to first";
  HeadingIn(table, "user").details = "worst_jobs";
  HeadingIn(table, "reclaimable_core_hours").has_bar = true;
  return table;
}

Block Changes(const Review& review, const Figures& figures) {
  if (!IsKnown(figures.Overall("previous_core_hours"))) {
    return Note(fmt::format("There are no jobs in {} to compare with.", review.previous_name));
  }
  Table table = Columns(figures.overall,
                        "all,core_hours_change,gpu_hours_change?,cpu_eff_change,mem_eff_change,idle_core_hours_change,"
                        "reclaimable_core_hours_change");
  table.title = "Change";
  table.headings.front() = {"against", "Against"};
  table.rows.front().front() = review.previous_name;
  return table;
}

}  // namespace

Section SummarySection(const Review& review, const Figures& figures) {
  Section section{"summary", "Summary"};
  for (std::string& caveat : Caveats(review, figures)) section.blocks.emplace_back(Warning(std::move(caveat)));
  if (!figures.HasJobs()) return section;

  section.blocks.emplace_back(Headlines(review, figures));
  section.blocks.push_back(Changes(review, figures));
  if (Facts actions = ThingsToActOn(figures); !actions.facts.empty()) section.blocks.emplace_back(std::move(actions));
  if (Table users = TopUsers(figures); !users.rows.empty()) section.blocks.emplace_back(std::move(users));
  const auto is_doubtful = [&](const Row& row) {
    return Contains(TextOf(CellIn(figures.users, row, "note")), "doubtful") &&
           FigureIn(figures.users, row, "rank").value_or(kTopUsers + 1) <= kTopUsers;
  };
  if (std::ranges::any_of(figures.users.rows, is_doubtful)) {
    section.blocks.emplace_back(
        Note("Doubtful: jobs on several nodes used one node's worth of CPU time. Work started over ssh "
             "looks the same, so check the nodes' load first."));
  }
  for (Chart& chart : SummaryCharts(review, figures)) section.blocks.emplace_back(std::move(chart));
  return section;
}

}  // namespace effarchive
