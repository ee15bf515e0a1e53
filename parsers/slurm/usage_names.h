// For the sources that list a job's usage by node and GPU.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/strings.h"
#include "model/node_usage.h"

namespace effarchive {

// Whether it can stand as a host's name or a GPU's index.
inline bool IsUsageName(std::string_view name) { return !name.empty() && std::ranges::none_of(name, IsBlank); }

// Null once a node has more GPUs than any machine does, which keeps the search short.
inline GpuUsage* FindOrAddGpu(std::vector<GpuUsage>& gpus, std::string_view index) {
  constexpr std::size_t kMaxGpusOfNode = 256;
  if (const auto found = std::ranges::find(gpus, index, &GpuUsage::index); found != gpus.end()) return &*found;
  return gpus.size() < kMaxGpusOfNode ? &gpus.emplace_back(GpuUsage{.index = std::string(index)}) : nullptr;
}

}  // namespace effarchive
