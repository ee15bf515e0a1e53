#include "analysis/usage/usage.h"

#include <fmt/format.h>

#include "analysis/ranking/ranking.h"
#include "analysis/ranking/report.h"
#include "analysis/ranking/tables.h"
#include "analysis/review/sections.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

class UsageWriter {
 public:
  UsageWriter(const AnalysedArchive& archive, const ReviewRequest& request)
      : review_(archive, request, /*per_account=*/false) {}

  Document Write(const GroupKeys& attributes) {
    const Table all =
        Ranked(FindGroupKeys("all"),
               "jobs,users,new_users,core_hours,gpu_hours,service_units,allocated,cpu_eff,wait_median_s,energy_kwh,"
               "co2_kg,energy_estimated,energy_coverage,core_hours_change,gpu_hours_change,users_change,jobs_change");
    Document report{.title = review_.TitleOf("Usage report"), .subtitle = review_.DescribeScope(total_)};
    Blocks summary = OpeningBlocks(review_, total_, /*judges_use=*/false);
    if (all.rows.empty()) return {report.title, {{"summary", "Summary", std::move(summary)}}, report.subtitle};
    const Table months = Ranked(
        FindGroupKeys("month"),
        "jobs,users,new_users,core_hours,gpu_hours?,service_units?,allocated?,wait_median_s,energy_kwh?,co2_kg?");
    summary.emplace_back(Headlines(all));
    if (const Number first = review_.source.archive().manifest().FirstMoment();
        first > review_.period.since - 90 * kDay)
      summary.emplace_back(
          Note("A user is new when their first job is in the period. The archive reaches back less than three months "
               "before it, so too many count as new."));
    summary.emplace_back(Picture(Chart::Kind::kColumns, months, "Core-hours by month", "month,core_hours"));
    summary.emplace_back(Picture(Chart::Kind::kColumns, months, "Active users by month", "month,users"));
    report.sections.push_back({"summary", "Summary", std::move(summary)});
    report.sections.push_back({"months", "Month by month", {months}});
    for (const GroupKey* key : attributes) report.sections.push_back(Shares(*key));
    report.sections.push_back(
        {"clusters",
         "Clusters",
         {Ranked(FindGroupKeys("cluster"),
                 "jobs,users,core_hours,core_hours_change?,capacity_core_hours?,allocated?,gpu_hours?,gpus_allocated?,"
                 "service_units?,cpu_eff,wait_median_s,energy_kwh?,co2_kg?")}});
    report.sections.push_back(
        {"sizes",
         "Job sizes",
         {Ranked(FindGroupKeys("size"), "jobs,users,core_hours,core_hours_share,wait_median_s,wait_p95_s")}});
    report.sections.push_back({"method", "Method", {Method(all)}});
    return report;
  }

 private:
  // In the order of its keys if they have one, and else the largest first.
  Table Ranked(const GroupKeys& keys, std::string_view columns) {
    const std::string names = fmt::format("{},{}", keys.front()->heading().name, columns);
    std::string bare = names;
    std::erase(bare, '?');
    RankingRequest request{.keys = keys, .columns = FindGroupColumns(bare, keys)};
    request.order = HasOwnOrder(keys) ? RankingRequest::Order{ColumnOfKeyOrder(keys, keys), false}
                                      : RankingRequest::Order{FindGroupColumn("core_hours"), true};
    const bool shows_change = std::ranges::count(request.columns, GroupColumn::Kind::kChange, &GroupColumn::kind) > 0;
    if (shows_change && review_.HasDataIn(review_.previous)) request.previous = review_.previous;
    TableCollector ranking;
    const Group total = Rank(review_.archive, review_.request.filter, request, ranking).total;
    if (!total_.HasJobs()) total_ = total;
    for (Row& row : ranking.table.rows) {
      if (!IsKnown(row.front())) row.front() = "(not known)";
    }
    return Columns(std::move(ranking.table), names);
  }

  Facts Headlines(const Table& all) const {
    const auto cell = [&](std::string_view name) { return all.rows.front()[FindHeading(all.headings, name)]; };
    const auto growth = [&](std::string_view name) {
      const Real change = AsReal(cell(fmt::format("{}_change", name)));
      return change && *change < kChangeThatIsNew ? fmt::format("{:+.0f}% against {}", *change, review_.previous_name)
                                                  : "";
    };
    Facts headlines{.is_headline = true};
    const auto add = [&](std::string_view name, std::string title, std::string remark = {}) {
      Heading heading = all.headings[FindHeading(all.headings, name)];
      heading.title = std::move(title);
      if (AsReal(cell(name)) > 0) headlines.facts.push_back({heading, cell(name), std::move(remark)});
    };
    add("core_hours", "Core-hours", growth("core_hours"));
    add("gpu_hours", "GPU-hours", growth("gpu_hours"));
    add("service_units", "Service units");
    add("jobs", "Jobs", growth("jobs"));
    add("users", "Active users", growth("users"));
    add("new_users", "New users");
    add("allocated", "Cores allocated", "of the capacity");
    add("wait_median_s", "Median wait");
    const Real covered = AsReal(cell("energy_coverage"));
    add("energy_kwh", "Energy (kWh)",
        fmt::format("{:.0f}% of it estimated{}", OrNan(AsReal(cell("energy_estimated"))),
                    covered < 99.5 ? fmt::format("; of only {:.0f}% of the hours", OrNan(covered)) : ""));
    add("co2_kg", "CO2 (kg)");
    return headlines;
  }

  static Chart Picture(Chart::Kind kind, const Table& table, std::string title, std::string_view columns) {
    constexpr std::size_t kMostBars = 15;
    Chart chart{.kind = kind, .data = Columns(table, columns), .is_illustration = true};
    chart.data.title = std::move(title);
    chart.data.total.clear();
    if (kind == Chart::Kind::kBars) chart.data.rows.resize(std::min(chart.data.rows.size(), kMostBars));
    return chart;
  }

  Section Shares(const GroupKey& key) {
    const Heading& heading = key.heading();
    const Table table = Ranked({&key},
                               "users,new_users,jobs,core_hours,core_hours_share,core_hours_change?,gpu_hours?,service_"
                               "units?,energy_kwh?,co2_kg?");
    return {"by_" + heading.name,
            heading.title,
            {table, Picture(Chart::Kind::kBars, table, "Core-hours by " + Lowercase(heading.title),
                            heading.name + ",core_hours")}};
  }

  Facts Method(const Table& all) const {
    Facts terms;
    const auto define = [&](const char* term, std::string meaning) {
      terms.facts.push_back({{term, term}, std::move(meaning)});
    };
    define("Core-hours", "Run time times the CPUs allocated, for the part of each job that falls in the period.");
    define("Users", "An active user had a job in the period. A new one had their first.");
    define("Capacity",
           "The cores of the nodes, times the hours. Days without data and declared downtime do not count.");
    define("Energy", IsKnown(all.rows.front()[FindHeading(all.headings, "energy_kwh")])
                         ? "As the scheduler measured it for each job, or else estimated from the centre's watts for "
                           "what the job held. "
                           "Both are multiplied by the centre's PUE, if it gives one. Idle nodes are left out."
                         : "It is not known: the scheduler measured none, and the settings give no watts.");
    return terms;
  }

  Review review_;
  Group total_;
};

}  // namespace

Document UsageReport(const AnalysedArchive& archive, const ReviewRequest& request, const GroupKeys& attributes) {
  return UsageWriter(archive, request).Write(attributes);
}

}  // namespace effarchive
