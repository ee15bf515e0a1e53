#include "analysis/advice/advice.h"

#include <algorithm>

#include "query/group/grouping.h"

namespace effarchive {
namespace {

WorkloadAdvice AdviseWorkload(const Row& key, WorkloadHistory history, std::size_t least_runs) {
  history.KeepLatestShape();
  const std::vector<PastRun>& runs = history.runs;
  const SizedRequest request = SizeRequest(runs, least_runs);
  return {.key = key,
          .jobs = history.jobs,
          .runs = std::ssize(runs),
          .out_of_memory = std::ranges::count(runs, State::kOutOfMemory, &PastRun::state),
          .timeouts = std::ranges::count(runs, State::kTimeout, &PastRun::state),
          .latest = runs.empty() ? PastRun() : runs.back(),
          .request = request,
          .savings = ReplayRequest(request, runs),
          .back_test = BackTest(runs, least_runs)};
}

}  // namespace

bool WorkloadAdvice::ChangesRequest() const {
  const auto differs = [](Number advised, Number current) { return advised && advised != current; };
  return differs(request.cpus, latest.shape.cpus) || differs(request.mem_bytes, latest.mem_alloc_bytes) ||
         differs(request.time_limit_s, latest.time_limit_s);
}

bool Advise(const AdviceRequest& request, const std::function<void(const WorkloadAdvice&, const SortKey&)>& take) {
  Grouping<WorkloadHistory> histories(request.source, {.keys = FindGroupKeys("user,workload,partition"),
                                                       .window = request.filter.window,
                                                       .fields = WorkloadHistory::Fields(),
                                                       .bytes_per_job = 3 * sizeof(PastRun) / 2});
  request.source.Feed(request.filter, {&histories});
  std::atomic<bool> has_any = false;
  histories.ForEach([&](GroupId&& id, WorkloadHistory&& history) {
    has_any = true;
    const WorkloadAdvice advice = AdviseWorkload(id.cells, std::move(history), request.least_runs);
    const double freed =
        advice.savings.freed_core_hours.value_or(0) + advice.savings.freed_gib_hours.value_or(0) / request.gib_per_core;
    take(advice, SortKey()
                     .Add(std::int64_t{!advice.Exists()})
                     .Add(std::int64_t{!advice.ChangesRequest()})
                     .Add(freed, /*descends=*/true)
                     .AddNames(id.cells));
  });
  return has_any;
}

}  // namespace effarchive
