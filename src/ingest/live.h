// Asks the scheduler about some jobs, and saves its answers for an ingest.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/number.h"

namespace effarchive {

struct LiveQuestion {
  // With ids, nothing else narrows it.
  std::vector<std::string> ids, users, clusters;
  Number since, until;
  std::chrono::seconds time_limit{30};  // For all the calls together.
};

std::string OwnLogin();

// Asks sacct, and sstat about what still runs; without sacct, qstat. Returns the files in `folder` that hold answers.
// Nothing is returned only if neither program is on the PATH. One that fails or is too slow is an Error.
std::optional<std::vector<std::string>> AskScheduler(const LiveQuestion& question, const std::filesystem::path& folder,
                                                     const std::function<void(const std::string&)>& warn);

}  // namespace effarchive
