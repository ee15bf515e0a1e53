#include "analysis/advice/advice.h"

#include <algorithm>
#include <set>

#include "analysis/advice/shape.h"
#include "model/workload.h"
#include "query/group/grouping.h"

namespace effarchive {
namespace {

RuleSet HabitsOf(std::span<const PastRun> runs, const Request& from, const Request& to) {
  static const RuleSet oom = FindFindingRules("out_of_memory"), timeout = FindFindingRules("timeout");
  RuleSet habits;
  // What metrics have settled for some runs holds for the rest.
  const auto judged = std::ranges::count(runs, false, &PastRun::is_doubtful);
  for (std::size_t rule = 0; rule < kOtherRule && judged > 0; ++rule)
    habits[rule] = 2 * std::ranges::count_if(runs, [rule](const PastRun& run) { return run.findings[rule]; }) >= judged;
  if (to.mem_bytes > from.mem_bytes && AnyShows(runs, oom)) habits = (habits | oom) & ~RulesOfKind(FindingKind::kRisk);
  if (to.time_limit_s > from.time_limit_s && AnyShows(runs, timeout)) habits |= timeout;
  // The kills are then the cause of those failures.
  static const RuleSet failures = FindFindingRules("repeated_failures");
  if ((habits & (oom | timeout)).any()) habits &= ~failures;
  return habits;
}

WorkloadAdvice AdviseWorkload(const Row& key, WorkloadHistory history, std::size_t least_runs) {
  history.KeepLatestShape();
  const std::vector<PastRun>& runs = history.runs;
  const PresentRun& present = history.latest;
  const SizedRequest sized = SizeRequest(present, runs, least_runs);
  const auto is_short = [](const PastRun& run) { return run.elapsed_s < kMinute; };
  return {.key = key,
          .jobs = history.jobs,
          .jobs_without_use = history.jobs_without_use,
          .least_runs = static_cast<std::int64_t>(least_runs),
          .runs = std::ssize(runs),
          .out_of_memory = std::ranges::count_if(runs, &PastRun::ran_out_of_memory),
          .timeouts = std::ranges::count_if(runs, &PastRun::ran_out_of_time),
          .habits = present.acceptance ? RuleSet() : HabitsOf(runs, present.request, sized.request),
          .is_in_doubt = !runs.empty() && std::ranges::all_of(runs, &PastRun::is_doubtful),
          .has_short_runs = std::ranges::all_of(runs, is_short),
          .present = present,
          .sized = sized,
          .better = FindBetterPartition(history.judge->site(), present, sized),
          .savings = ReplayRequest(sized, present.worth, runs),
          .back_test = BackTest(present, runs, least_runs)};
}

void ForEachHistory(const AdviceRequest& request, const Filter& filter, const Grouping<WorkloadHistory>::Take& take) {
  GroupKeys keys = FindGroupKeys("user,workload,partition");
  std::ranges::copy(request.further_keys, std::back_inserter(keys));
  // Where a user's pattern joins several workloads into one stage, the stage stands for them.
  if (request.joins_workloads) keys[1] = request.further_keys.front();
  Grouping histories(request.source,
                     {.keys = keys,
                      .window = filter.window,
                      .fields = WorkloadHistory::Fields(),
                      .bytes_per_job = 3 * sizeof(PastRun) / 2},
                     WorkloadHistory{&request.judge});
  request.source.Feed(filter, {&histories});
  histories.ForEach(take);
}

}  // namespace

RuleSet WorkloadAdvice::Uncured() const {
  RuleSet uncured = habits;
  for (std::size_t i = 0; i < FindingRules().size(); ++i) {
    const FindingRule& rule = FindingRules()[i];
    const bool keeps_idle_cores = rule.kind == FindingKind::kIdleCores && sized.request.cpus == present.request.cpus;
    if (rule.cured_by == Cure::kRequest && !keeps_idle_cores) uncured[i] = false;
  }
  return uncured;
}

ScriptEdit WorkloadAdvice::Edit() const {
  if (!ChangesRequest()) return {};
  // Who may use another partition is not known, but one for GPUs often refuses a job without.
  const bool moves = better.reason == BetterPartition::Reason::kNeedsNoGpu && better.partition;
  return Describe(present.scheduler)
      .edit_script({present.request, sized.request, present.gpu_type,
                    moves ? better.partition->name : std::string_view(), present.request_names});
}

bool Advise(const AdviceRequest& request, const std::function<void(const WorkloadAdvice&, const SortKey&)>& take) {
  // Ids choose the scripts to advise on, and all their like runs are learnt from.
  std::mutex mutex;
  std::map<Row, std::optional<PresentRun>> asked_about;
  Filter filter = request.filter;
  if (!filter.ids.empty()) {
    ForEachHistory(request, filter, [&](GroupId&& id, WorkloadHistory&& history) {
      const std::lock_guard lock(mutex);
      history.latest.is_asked_about = true;
      asked_about[id.cells] = history.runs.empty() ? std::nullopt : std::optional(history.latest);
    });
    filter.ids.clear();
    std::set<Cell> users;
    for (const auto& [key, run] : asked_about) users.insert(key.front());
    filter.Require(&Job::user, [users](const Job& job) { return users.contains(ToCell(job.user)); });
  }

  std::atomic<bool> has_any = false;
  ForEachHistory(request, filter, [&](GroupId&& id, WorkloadHistory&& history) {
    const auto asked = asked_about.find(id.cells);
    if (!request.filter.ids.empty() && asked == asked_about.end()) return;
    if (asked != asked_about.end()) history.latest = asked->second.value_or(history.latest);
    has_any = true;
    const WorkloadAdvice advice = AdviseWorkload(id.cells, std::move(history), request.least_runs);
    take(advice, SortKey()
                     .Add(std::int64_t{!advice.AsksForChange()})
                     .Add(std::int64_t{!advice.Exists()})
                     .Add(advice.savings.freed_hours.value_or(0), /*descends=*/true)
                     .Add(advice.savings.freed_gib_hours.value_or(0), /*descends=*/true)
                     .AddNames(id.cells));
  });
  return has_any;
}

WorkloadAdvice AdviseOnJob(const JobSource& source, const Judge& judge, const Job& job) {
  Filter like_it;
  like_it.Require({&Job::user, &Job::partition, &Job::name},
                  [&job, workload = WorkloadOf(job.name.view())](const Job& other) {
                    return other.user.hash() == job.user.hash() && other.partition.hash() == job.partition.hash() &&
                           WorkloadOf(other.name.view()) == workload;
                  });
  WorkloadHistory history{&judge};
  for (const auto& [key, all] : GroupJobs(source, like_it, {}, WorkloadHistory::Fields(), history)) history += all;
  history.latest = PresentRunOf(job, judge.VerdictOn(job), judge.site());
  history.latest.is_asked_about = true;
  return AdviseWorkload({}, std::move(history), /*least_runs=*/1);
}

}  // namespace effarchive
