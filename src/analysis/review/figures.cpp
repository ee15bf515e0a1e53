#include "analysis/review/figures.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "analysis/advice/wording.h"
#include "analysis/findings/ranking.h"
#include "analysis/pages/histogram_page.h"
#include "analysis/ranking/report.h"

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
constexpr std::size_t kMostArrays = 200, kMostFindings = 200;

// Its cell is known for the jobs that have GPUs.
const GroupKey kGpuKey{{{}, "", &Job::gpus, [](const Job& job) { return ToCell(job.gpus.IfPositive()); }},
                       nullptr,
                       [](const Job& job) -> std::uint64_t { return job.gpus > 0; }};

void KeepFirst(std::size_t count, bool by_waste, std::vector<Group>& groups) {
  std::vector<std::pair<SortKey, Group*>> order;
  for (Group& group : groups) {
    SortKey key;
    if (by_waste) key.Add(ToCell(group.WastedHours()), /*descends=*/true);
    order.emplace_back(group.AddOrder(/*is_fair=*/true, key), &group);
  }
  std::ranges::sort(order);
  std::vector<Group> first;
  first.reserve(std::min(count, order.size()));
  for (const auto& [key, group] : std::span(order).first(std::min(count, order.size()))) {
    if (first.emplace_back(std::move(*group)).rank) first.back().rank = std::ssize(first);
  }
  groups = std::move(first);
}

// The bins that only other accounts fill would tell of them.
void TrimEmptyBins(const Histogram& histogram, std::vector<Row>& bins) {
  const auto is_filled = [](const Row& bin) { return AsReal(bin[1]) != 0; };
  const auto end = bins.begin() + std::ssize(histogram.bars);
  bins.erase(std::find_if(std::make_reverse_iterator(end), bins.rend(), is_filled).base(), end);
  bins.erase(bins.begin(), std::ranges::find_if(bins, is_filled));
}

// A few scans serve every table of every pack: each grouping's first key is the pack.
class FigureGatherer {
 public:
  explicit FigureGatherer(const Review& review) : review_(review), source_(review.source) {
    finest_keys_.push_back(&kGpuKey);
    // Each scan ends in work for one thread, so they go side by side.
    RunSideBySide({[&] { ScanPeriod(); }, [&] { ScanHistory(); }, [&] { ScanFindings(); }});
    CapacityPage capacity;
    const auto scan_capacity = [&] {
      if (!review.is_per_account)
        capacity =
            DescribeCapacity(review.archive, {review.period, review.request.clusters, review.request.partitions});
    };
    RunSideBySide({[&] { ScanAdvice(); }, scan_capacity});
    if (!review.is_per_account) packs_["all"].figures.capacity = std::move(capacity);
    finest_keys_.push_back(FindGroupKeys("department").front());
    std::erase_if(packs_, [&](const auto& entry) {
      const bool has_jobs = std::ranges::any_of(entry.second.finest, &Group::HasJobs);
      return review.is_per_account && (!IsKnown(entry.first) || (!has_jobs && entry.second.figures.budgets.empty()));
    });
  }

  void Hand(const std::function<void(const Figures&)>& take) {
    ForEachInParallel(packs_, [&](auto& entry) { take(Complete(entry.first, std::exchange(entry.second, {}))); });
  }

 private:
  struct Pack {
    Figures figures;
    // By every key that a table of the period has, so that each table is a sum of these.
    std::vector<Group> finest;
    std::vector<Group> months;
    Group all_arrays;
    std::unique_ptr<SortedRows> causes = std::make_unique<SortedRows>(kMostFindings, SIZE_MAX),
                                losses = std::make_unique<SortedRows>(kMostFindings, SIZE_MAX),
                                advice = std::make_unique<SortedRows>(kMostFindings, SIZE_MAX);
    std::map<Cell, std::pair<Real, std::string_view>> main_causes;
  };

  GroupKeys KeysInScope(const std::string& names) const {
    return FindGroupKeys(review_.scope.heading().name + "," + names);
  }

  void InPack(const Cell& scope, const std::function<void(Pack&)>& change) {
    const std::lock_guard lock(mutex_);
    change(packs_[review_.is_per_account ? scope : "all"]);
  }

  void ScanPeriod() {
    const auto previous = review_.HasDataIn(review_.previous) ? std::optional(review_.previous) : std::nullopt;
    GroupingPlan finest_plan = needs_.Plan(finest_keys_, review_.period);
    finest_plan.previous = previous;
    Grouping finest(source_, finest_plan, Group{{needs_}});
    Grouping arrays(source_, array_needs_.Plan(FindGroupKeys("account,array,user,workload"), review_.period),
                    Group{{array_needs_}});
    const auto add_array = std::bind_front(&FigureGatherer::AddArray, this);
    arrays.HandOverEarly(add_array);
    Grouping samples(source_, {{&review_.scope}, review_.period, JobSample::Fields()},
                     JobSample(review_.period, source_.cells()));
    std::deque<HistogramMaker> histograms;
    std::vector<JobConsumer*> consumers{&finest, &arrays, &samples};
    for (const auto& [column, weight] : kReviewHistograms)
      consumers.push_back(
          histograms.emplace_back(source_, review_.period, GroupKeys{&review_.scope}, FindJobColumn(column), weight)
              .consumer());
    source_.Feed(review_.During({previous.value_or(review_.period).since, review_.period.until}), consumers);

    finest.ForEach([&](GroupId&& id, Group&& group) {
      id.cells.push_back(ToCell(tree_.ParentOf(TextOf(id.cells[0]), TextOf(id.cells[2]))));
      group.id = id;
      InPack(id.cells.front(), [&](Pack& pack) { pack.finest.push_back(std::move(group)); });
    });
    arrays.ForEach(add_array);
    samples.ForEach([&](GroupId&& id, JobSample&& sample) {
      InPack(id.cells.front(), [&](Pack& pack) { pack.figures.jobs = std::move(sample); });
    });
    for (HistogramMaker& maker : histograms) AddHistograms(maker);
  }

  void AddArray(GroupId id, Group array) {
    std::swap(id.cells[0], id.cells[1]);
    array.id = id;
    array.Finish(review_.archive);
    InPack(id.cells[1], [&](Pack& pack) {
      std::vector<Group>& arrays = pack.figures.arrays.groups;
      pack.all_arrays += array;
      ++pack.figures.array_count;
      arrays.push_back(std::move(array));
      if (arrays.size() == 2 * kMostArrays) KeepFirst(kMostArrays, /*by_waste=*/true, arrays);
    });
  }

  void AddHistograms(HistogramMaker& maker) {
    const Histograms& histograms = maker.Finish(SIZE_MAX);
    maker.Drain([&](const Histogram& histogram) {
      Chart chart = HistogramChart(histograms, histogram, "");
      if (histograms.metric.unit != Unit::kPercent) TrimEmptyBins(histogram, chart.data.rows);
      InPack(histogram.key.front(), [&](Pack& pack) { pack.figures.histograms.push_back(std::move(chart)); });
    });
  }

  void ScanHistory() {
    Grouping months(source_, needs_.Plan(KeysInScope("month"), review_.trend), Group{{needs_}});
    source_.Feed(review_.During(review_.trend), {&months});
    months.ForEach([&](GroupId&& id, Group&& month) {
      month.id = {{id.cells.back()}, id.window};
      InPack(id.cells.front(), [&](Pack& pack) { pack.months.push_back(std::move(month)); });
    });
    for (const BudgetStatus& status :
         CountBudgets(review_.archive, review_.request.budgets, review_.period, /*judges=*/true))
      InPack(status.budget.account, [&](Pack& pack) { pack.figures.budgets.push_back(status); });
  }

  // A single loss is an accident, and a risk is for its user to weigh.
  void ScanFindings() {
    const RuleSet wanted = ~(RulesOfKind(FindingKind::kRisk) | RulesOfKind(FindingKind::kOtherWaste));
    FindFindings({source_, review_.request.filter, review_.judge, finding_keys_, wanted}, [&](const GroupFinding& one) {
      const bool is_cause = IsWaste(one.rule.kind);
      if (is_cause ? !(one.cost_hours > 0) || one.is_mended : one.jobs < 2) return;
      InPack(one.keys.front(), [&](Pack& pack) {
        (is_cause ? pack.causes : pack.losses)->Add(one.order, one.make_row);
        if (!is_cause) return;
        auto& main_cause = pack.main_causes[one.keys[1]];
        main_cause = std::max(main_cause, std::pair(one.cost_hours, one.rule.summary));
      });
    });
  }

  void ScanAdvice() {
    Advise({source_,
            review_.request.filter,
            review_.judge,
            kLeastRunsToAdvise,
            {FindGroupKeys("stage").front(), &review_.scope}},
           [&](const WorkloadAdvice& advice, const SortKey& order) {
             if (!advice.ChangesRequest()) return;
             InPack(advice.key.back(), [&](Pack& pack) {
               pack.advice->Add(order, [&] {
                 const auto [changes, deletions, lines] = DescribeEdit(advice);
                 return Row{advice.key[0],
                            advice.key[1],
                            advice.key[2],
                            ToCell(advice.savings.freed_hours),
                            JoinSentences({changes, deletions}),
                            lines};
               });
             });
           });
  }

  // The few jobs that stand out among those of a user who does well are no habit.
  void ListFindings(Pack& pack) const {
    Figures& figures = pack.figures;
    std::map<Cell, Group::Standing> standings;
    for (const Group& user : figures.users.groups) standings[user.id.cells.front()] = user.standing;
    figures.causes.headings = figures.losses.headings = FindingHeadings(finding_keys_);
    const std::size_t jobs = FindHeading(figures.causes.headings, "jobs");
    pack.causes->Drain([&](const Row& row) {
      if (standings[row[1]] == Group::Standing::kRanked || AsReal(row[jobs]) >= 3) figures.causes.rows.push_back(row);
    });
    pack.losses->Drain([&](const Row& row) { figures.losses.rows.push_back(row); });
    std::set<std::pair<Cell, Cell>> listed;
    for (const Table* findings : {&figures.causes, &figures.losses}) {
      for (const Row& row : findings->rows) listed.emplace(row[1], row[2]);
    }
    figures.advice.headings = {{"user", "User"},
                               {"workload", "Workload"},
                               {"partition", "Partition"},
                               {"freed_hours", "Would free core-h", Unit::kHours},
                               {"changes", "What to change"},
                               {.name = "directives", .title = "Lines to add", .is_code = true}};
    pack.advice->Drain([&](const Row& row) {
      if (listed.contains({row[0], row[1]})) figures.advice.rows.push_back(row);
    });
    for (const auto& [user, cause] : pack.main_causes) figures.main_causes[user] = cause.second;
  }

  std::shared_ptr<const Group> TotalOf(std::span<const Group> parts, Window period) const {
    auto total = std::make_shared<Group>(Group{{needs_}});
    for (const Group& part : parts) *total += part;
    total->Finish(review_.archive, {}, period);
    return total;
  }

  // The period before is left out of the large tables that do not show it.
  RankedGroups RollUp(std::span<const Group> finest, std::string_view key_names, std::shared_ptr<const Group> total,
                      bool compares = true) const {
    RankedGroups ranked{FindGroupKeys(key_names), {}, std::move(total)};
    std::map<Row, std::vector<const Group*>> parts_by_key;
    for (const Group& part : finest) {
      Row cells;
      for (const GroupKey* key : ranked.keys)
        cells.push_back(part.id.cells[std::ranges::find(finest_keys_, key) - finest_keys_.begin()]);
      parts_by_key[cells].push_back(&part);
    }
    ranked.groups.reserve(parts_by_key.size());
    for (const auto& [cells, parts] : parts_by_key) {
      Group group{{needs_}, {cells, review_.period}};
      for (const Group* part : parts) group += *part;
      if (!compares) group.previous.reset();
      if (group.HasJobs())
        ranked.groups.emplace_back(std::move(group)).Finish(review_.archive, ranked.keys, review_.period);
    }
    KeepFirst(SIZE_MAX, /*by_waste=*/false, ranked.groups);
    return ranked;
  }

  Figures Complete(const Cell& scope, Pack pack) const {
    Figures& figures = pack.figures;
    const std::shared_ptr<const Group> total = TotalOf(pack.finest, review_.period);
    figures.users = RollUp(pack.finest, "user", total);
    figures.partitions = RollUp(pack.finest, "cluster,partition", total);
    figures.clusters = RollUp(pack.finest, "cluster", total);
    figures.tenants =
        RollUp(pack.finest, review_.is_per_account ? "user,cluster,partition" : "account,cluster,partition", total,
               /*compares=*/false);
    if (review_.is_per_account) {
      figures.account = TextOf(scope);
    } else {
      figures.accounts = RollUp(pack.finest, "account,department", total);
      figures.members = RollUp(pack.finest, "account,user", total, /*compares=*/false);
      if (!tree_.empty()) figures.departments = RollUp(pack.finest, "department", total);
    }
    const std::size_t gpus = std::ranges::find(finest_keys_, &kGpuKey) - finest_keys_.begin();
    std::erase_if(pack.finest, [&](const Group& part) { return !IsKnown(part.id.cells[gpus]); });
    figures.gpu_users = RollUp(pack.finest, "account,user", TotalOf(pack.finest, review_.period), /*compares=*/false);
    pack.finest = std::vector<Group>();

    for (Group& month : pack.months) month.Finish(review_.archive);
    figures.months = {FindGroupKeys("month"), pack.months, TotalOf(pack.months, review_.trend)};
    figures.arrays.keys = FindGroupKeys("array,account,user,workload");
    figures.arrays.total = std::make_shared<Group>(std::move(pack.all_arrays));
    KeepFirst(kMostArrays, /*by_waste=*/true, figures.arrays.groups);
    ListFindings(pack);
    return std::move(figures);
  }

  const Review& review_;
  const JobSource& source_;
  const AccountTree& tree_ = review_.archive.accounts();
  const Needs needs_ = NeedsOf(FindGroupColumns(kUsualColumns.names)) | NeedsOf(FindGroupColumns(kFairColumns.names)) |
                       NeedsOf(FindGroupColumns(kWasteColumns.names)) | Needs{SetOf({"service_unit_parts_ms"})};
  const Needs array_needs_ = NeedsOf(FindGroupColumns(kArrayColumns.names)) | kNeedsOfRank | Needs{kStoredMeasures};
  GroupKeys finest_keys_ = FindGroupKeys("account,user,cluster,partition");
  const GroupKeys finding_keys_ = KeysInScope("user,workload");
  std::mutex mutex_;
  std::map<Cell, Pack> packs_;
};

}  // namespace

void GatherFigures(const Review& review, const std::function<void(const Figures&)>& take) {
  FigureGatherer(review).Hand(take);
}

}  // namespace effarchive
