#include "analysis/review/figures.h"

#include <algorithm>
#include <array>
#include <map>

#include "analysis/findings/ranking.h"
#include "analysis/pages/histogram_page.h"
#include "analysis/ranking/comparison.h"
#include "analysis/ranking/fair_report.h"
#include "analysis/review/budget_use.h"
#include "analysis/review/tables.h"
#include "base/parallel.h"

namespace effarchive {
namespace {

constexpr auto kReviewHistograms = std::to_array<std::pair<std::string_view, Weight>>({
    {"cpu_eff", Weight::kCoreHours},
    {"cpu_eff", Weight::kJobs},
    {"mem_eff", Weight::kCoreHours},
    {"time_eff", Weight::kJobs},
    {"elapsed_s", Weight::kJobs},
    {"wait_s", Weight::kJobs},
    {"cpus", Weight::kCoreHours},
    {"gpu_eff", Weight::kGpuHours},
});

// Fills one member of every pack with each scan.
class FigureGatherer {
 public:
  explicit FigureGatherer(const Review& review) : review_(review) {}

  std::vector<Figures> Gather() {
    FindPacks();
    // Each scan ends in work for one thread, so several go side by side.
    RunSideBySide({[&] { RankPeriod(); }, [&] { Rank(&Figures::months, "month", review_.During(review_.trend)); },
                   [&] { AddFindings(); }, [&] { AddCharts(); }});

    std::vector<Figures> all;
    all.reserve(packs_.size());
    for (auto& [scope, figures] : packs_) all.push_back(std::move(figures));
    return all;
  }

 private:
  void RankPeriod() {
    RankWithChanges(&Figures::overall, "all");
    RankWithChanges(&Figures::users, "user");
    RankWithChanges(&Figures::partitions, "cluster,partition");
    if (!review_.is_per_account) {
      RankWithChanges(&Figures::accounts, "account");
      Rank(&Figures::members, "account,user", review_.request.filter);
      if (!review_.site.settings().department_of_account.empty()) RankWithChanges(&Figures::departments, "department");
    }
    Rank(&Figures::arrays, "array,account,user,workload", review_.request.filter);
    Filter with_gpus = review_.request.filter;
    with_gpus.Require(&Job::gpus, [](const Job& job) { return job.gpus > 0; });
    Rank(&Figures::gpu_users, "account,user", with_gpus);
  }

  void AddCharts() {
    for (const auto& [column, weight] : kReviewHistograms) AddHistogram(FindJobColumn(column), weight);
    SampleJobs();
  }

  std::map<Cell, Table> Reports(const Filter& filter, std::span<const GroupKey* const> keys) const {
    return FairReportsPer(review_.scope, review_.source, review_.site, filter, keys);
  }

  void FindPacks() {
    const Table budgets = BudgetUse(review_);
    if (!review_.is_per_account) {
      packs_["all"].budgets = budgets;
      return;
    }
    const auto pack_of = [&](const Cell& account) -> Figures& {
      const Figures empty{.account = std::string(TextOf(account)), .budgets = {.headings = budgets.headings}};
      return packs_.try_emplace(account, empty).first->second;
    };
    for (const auto& [account, report] : Reports(review_.request.filter, FindGroupKeys("all"))) {
      if (IsKnown(account)) pack_of(account);
    }
    for (const Row& row : budgets.rows) pack_of(row.front()).budgets.rows.push_back(row);
  }

  void Rank(Table Figures::*member, std::string_view key_names, const Filter& filter) {
    const std::vector<const GroupKey*> keys = FindGroupKeys(key_names);
    std::map<Cell, Table> reports = Reports(filter, keys);
    for (auto& [scope, figures] : packs_) {
      figures.*member = reports.contains(scope) ? std::move(reports[scope]) : EmptyFairReport(keys);
    }
  }

  void RankWithChanges(Table Figures::*member, std::string_view key_names) {
    Rank(member, key_names, review_.request.filter);
    const std::vector<const GroupKey*> keys = FindGroupKeys(key_names);
    std::map<Cell, Table> previous;
    if (review_.HasPrevious()) previous = Reports(review_.During(review_.previous), keys);
    for (auto& [scope, figures] : packs_) AddChanges(figures.*member, previous[scope], keys.size());
  }

  void AddHistogram(const JobColumn& column, Weight weight) {
    const Histograms histograms = MakeHistograms(review_.source, review_.request.filter, scope_, column, weight);
    for (auto& [scope, figures] : packs_) {
      const auto found = histograms.groups.find(Row{scope});
      if (found == histograms.groups.end()) continue;
      // The bins that only other accounts fill would tell of them.
      Chart& chart = figures.histograms.emplace_back(HistogramChart(histograms, found->second, ""));
      if (column.heading.unit != Unit::kPercent) TrimEmptyBins(chart.data.rows);
    }
  }

  static void TrimEmptyBins(std::vector<Row>& bins) {
    const auto is_filled = [](const Row& bin) { return AsReal(bin[1]) != 0; };
    const auto end = !bins.empty() && bins.back().front() == Cell("unknown") ? bins.end() - 1 : bins.end();
    bins.erase(std::find_if(std::make_reverse_iterator(end), bins.rend(), is_filled).base(), end);
    bins.erase(bins.begin(), std::ranges::find_if(bins, is_filled));
  }

  void AddFindings() {
    const auto keys = FindGroupKeys(review_.scope.heading.name + ",user,workload");
    Table all = RankFindings(review_.source, review_.request.filter, review_.request.examiner, keys);
    for (auto& [scope, figures] : packs_) figures.findings.headings = all.headings;
    for (Row& row : all.rows) {
      const auto pack = packs_.find(row.front());
      if (pack != packs_.end()) pack->second.findings.rows.push_back(std::move(row));
    }
  }

  void SampleJobs() {
    const JobSample empty(review_.site, review_.period, review_.source.zone());
    auto samples = GroupJobs(review_.source, review_.request.filter, scope_, JobSample::Fields(), empty);
    for (auto& [scope, figures] : packs_)
      figures.jobs = std::move(samples.try_emplace(Row{scope}, empty).first->second);
  }

  const Review& review_;
  const std::array<const GroupKey*, 1> scope_{&review_.scope};
  std::map<Cell, Figures> packs_;
};

}  // namespace

Cell Figures::Overall(std::string_view column) const {
  return HasJobs() ? CellIn(overall, overall.rows.front(), column) : Cell();
}

std::vector<Figures> GatherFigures(const Review& review) { return FigureGatherer(review).Gather(); }

}  // namespace effarchive
