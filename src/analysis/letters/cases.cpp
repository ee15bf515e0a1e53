#include "analysis/letters/cases.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "analysis/advice/advice.h"
#include "analysis/findings/ranking.h"
#include "analysis/ranking/group_columns.h"
#include "query/group/grouping.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

constexpr std::size_t kMostWorkloadsInALetter = 3, kMostJobsToCheck = 3, kMostCausesOfAWorkload = 2;

double CurableHours(const Group& group) { return group.totals["explained_ms"].Hours().value_or(0); }

struct WorkloadTally {
  Group jobs;
  std::vector<std::tuple<std::int64_t, std::string, std::string>> worst;  // Waste, id and account.

  void Add(const Job& job, const Share& share) {
    jobs.Add(job, share);
    const Number ms = accounting::JudgedMs(job.explained_parts, job, share);
    if (ms <= 0 || (worst.size() == kMostJobsToCheck && ms < std::get<0>(worst.back()))) return;
    worst.emplace_back(*ms, job.id.ToString(), job.account.str());
    Trim();
  }
  void operator+=(const WorkloadTally& other) {
    jobs += other.jobs;
    worst.insert(worst.end(), other.worst.begin(), other.worst.end());
    Trim();
  }
  void Trim() {
    std::ranges::sort(worst, std::greater());
    worst.resize(std::min(worst.size(), kMostJobsToCheck));
  }
};

class CaseFinder {
 public:
  CaseFinder(const AnalysedArchive& archive, Filter filter) : archive_(archive), filter_(std::move(filter)) {}

  std::vector<UserCase> Find(const std::function<bool(std::string_view)>& is_due, std::size_t top) {
    FindUsers();
    filter_.Require(&Job::user, [this](const Job& job) { return users_.contains(job.user.view()); });
    FindWorkloads();
    std::erase_if(users_, [&](const auto& user) { return user.second.workloads.empty() || !is_due(user.first); });
    AddFindings();
    AddAdvice();
    std::vector<UserCase> cases;
    cases.reserve(users_.size());
    for (auto& [user, one] : users_) cases.push_back(std::move(one));
    std::ranges::stable_sort(cases, std::greater(), [](const UserCase& one) { return one.jobs.WastedHours(); });
    cases.resize(std::min(cases.size(), top));
    return cases;
  }

 private:
  void FindUsers() {
    Grouping users(archive_.source, needs_.Plan(FindGroupKeys("user"), filter_.window), Group{{needs_}});
    archive_.source.Feed(filter_, {&users});
    users.ForEach([&](GroupId&& id, Group&& user) {
      user.id = std::move(id);
      user.Finish(archive_);
      const std::lock_guard lock(mutex_);
      if (user.rank && !user.name().empty()) users_[std::string(user.name())].jobs = user;
    });
  }

  // By the test that gave the user a rank. A small part of the waste is not worth a reader's time.
  bool ShouldChange(const Group& workload, const Group& user) const {
    const RankingSettings& settings = archive_.site_settings.ranking;
    return workload.ExplainedShare() >= settings.min_reclaimable_percent && !HasMended(workload.totals, settings) &&
           !workload.IsDoubtful() && CurableHours(workload) >= 0.05 * CurableHours(user);
  }

  void FindWorkloads() {
    GroupingPlan plan = needs_.Plan(keys_, filter_.window);
    plan.fields |= {&Job::id, &Job::account};
    Grouping workloads(archive_.source, plan, WorkloadTally{Group{{needs_}}});
    archive_.source.Feed(filter_, {&workloads});
    workloads.ForEach([&](GroupId&& id, WorkloadTally&& tally) {
      UserCase& user = users_.find(TextOf(id.cells.front()))->second;
      if (tally.worst.empty() || !ShouldChange(tally.jobs, user.jobs)) return;
      WorkloadCase one{std::move(tally.jobs), std::get<2>(tally.worst.front())};
      one.jobs.id = std::move(id);
      for (const auto& [ms, job, account] : tally.worst) one.worst_jobs.push_back(job);
      const std::lock_guard lock(mutex_);
      user.workloads.push_back(std::move(one));
      std::ranges::sort(user.workloads, {},
                        [](auto& each) { return std::pair(-CurableHours(each.jobs), each.name()); });
      user.workloads.resize(std::min(user.workloads.size(), kMostWorkloadsInALetter));
    });
  }

  WorkloadCase* CaseOf(const Row& keys) {
    std::vector<WorkloadCase>& all = users_.find(TextOf(keys[0]))->second.workloads;
    const auto found = std::ranges::find(all, TextOf(keys[1]), &WorkloadCase::name);
    return found == all.end() ? nullptr : &*found;
  }

  void AddFindings() {
    SortedRows rows(SIZE_MAX, archive_.source.work_memory());
    FindFindings({archive_.source, filter_, archive_.judge(), keys_, ~RuleSet().set(kOtherRule)},
                 [&](const GroupFinding& one) {
                   if (one.cost_hours > 0.1 * one.group_cost_hours && CaseOf(one.keys))
                     rows.Add(one.order, one.make_row);
                 });
    const std::vector<Heading> headings = FindingHeadings(keys_);
    rows.Drain([&](const Row& row) {
      const auto text = [&](std::string_view name) { return std::string(TextOf(row[FindHeading(headings, name)])); };
      WorkloadCase& one = *CaseOf(row);
      if (one.findings.size() == kMostCausesOfAWorkload) return;
      one.findings.push_back(text("finding"));
      one.advice = JoinSentences({one.advice, "In job " + text("worst_job") + ":", text("advice")});
    });
  }

  // Of a workload that ran in several partitions, the advice that frees the most.
  void AddAdvice() {
    std::map<const WorkloadCase*, SortKey> best;
    Advise({archive_.source, filter_, archive_.judge(), /*least_runs=*/1},
           [&](const WorkloadAdvice& advice, const SortKey& order) {
             WorkloadCase* one = CaseOf(advice.key);
             const std::lock_guard lock(mutex_);
             if (!one || best.try_emplace(one, order).first->second < order) return;
             best[one] = order;
             one->edit = DescribeEdit(advice);
             WorkloadAdvice bare = advice;
             bare.habits.reset();  // The letter has told of them already.
             one->note_on_edit = advice.ChangesRequest() ? NoteOnAdvice(bare) : "";
           });
  }

  const AnalysedArchive& archive_;
  Filter filter_;
  const Needs needs_ = kNeedsOfRank | NeedsOf(FindGroupColumns("cpu_eff,mem_eff,gpu_eff"));
  const GroupKeys keys_ = FindGroupKeys("user,workload");
  std::mutex mutex_;
  std::map<std::string, UserCase, std::less<>> users_;
};

}  // namespace

std::vector<UserCase> FindUserCases(const AnalysedArchive& archive, const Filter& filter,
                                    const std::function<bool(std::string_view)>& is_due, std::size_t top) {
  return CaseFinder(archive, filter).Find(is_due, top);
}

}  // namespace effarchive
