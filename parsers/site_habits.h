// What a scheduler's files leave to the site's configuration, so that the settings have to say it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/record.h"

namespace effarchive {

// By the schedulers' own words for it.
inline std::optional<MemoryScope> FindMemoryScope(std::string_view word) {
  if (word == "job") return MemoryScope::kJob;
  if (word == "host") return MemoryScope::kPerNode;
  if (word == "task" || word == "slot") return MemoryScope::kPerCpu;
  return std::nullopt;
}

// What `rusage[mem=N]` means.
struct LsfSettings {
  Number memory_unit;  // In bytes.
  std::optional<MemoryScope> memory_scope;
};

struct GridEngineSettings {
  MemoryScope memory_scope = MemoryScope::kPerCpu;
  // The parallel environments that keep a job on one host.
  std::vector<std::string> one_host{"smp", "openmp", "omp", "threads", "threaded", "sharedmem", "shm"};
};

}  // namespace effarchive
