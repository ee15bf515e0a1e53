#include "analysis/advice/advice.h"

#include <algorithm>

#include "base/parallel.h"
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

std::vector<WorkloadAdvice> Advise(const JobSource& source, const Filter& filter, std::size_t least_runs,
                                   double gib_per_core) {
  auto histories =
      GroupJobs<WorkloadHistory>(source, filter, FindGroupKeys("user,workload,partition"), WorkloadHistory::Fields());
  std::vector<std::pair<const Row, WorkloadHistory>*> workloads;
  workloads.reserve(histories.size());
  for (auto& workload : histories) workloads.push_back(&workload);
  std::vector<WorkloadAdvice> advice(workloads.size());
  ForEachIndexInParallel(advice.size(), [&](std::size_t i) {
    advice[i] = AdviseWorkload(workloads[i]->first, std::move(workloads[i]->second), least_runs);
  });

  std::ranges::stable_sort(advice, std::greater(), [&](const WorkloadAdvice& one) {
    const double freed =
        one.savings.freed_core_hours.value_or(0) + one.savings.freed_gib_hours.value_or(0) / gib_per_core;
    return std::tuple(one.Exists(), one.ChangesRequest(), freed);
  });
  return advice;
}

}  // namespace effarchive
