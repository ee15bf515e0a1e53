// One job with everything behind it.
#pragma once

#include <memory>
#include <vector>

#include "model/rules/runs.h"
#include "query/scan/scan.h"

namespace effarchive {

struct JobDetail {
  Job job;
  std::vector<Run> runs;    // In order of time, each with its steps in order of start.
  std::vector<Job> others;  // That the id names too: an array's other tasks, or jobs that were given the same id.

  std::vector<std::shared_ptr<const void>> storage;  // Owns what those point into.
};

// Of the selected jobs that `id` names, the latest that it names exactly. Throws an Error if there is none.
JobDetail FindJobDetail(const JobSource& source, Filter filter, std::string_view id);

}  // namespace effarchive
