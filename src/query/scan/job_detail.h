// One job with everything behind it.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "model/rules/runs.h"
#include "query/scan/scan.h"

namespace effarchive {

struct JobDetail {
  Job job;
  std::vector<const Run*> runs;  // In order of time.
  std::int64_t step_count = 0;
  // The first so many steps, run after run, in order of start. They last for the visit only.
  std::function<void(std::int64_t most, const std::function<void(const StepOfJob&)>& visit)> for_each_step;
  std::int64_t others = 0;  // That the id names too: an array's other tasks, or jobs that were given the same id.

  std::vector<std::shared_ptr<const void>> storage;  // Owns what those point into.
};

// Of the selected jobs that `id` names, the latest that it names exactly. If it names several and none exactly, that is
// an Error, unless the caller `takes_any`.
std::optional<JobDetail> FindJobDetail(const JobSource& source, Filter filter, std::string_view id,
                                       bool takes_any = false);

}  // namespace effarchive
