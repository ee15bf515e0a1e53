// What a node's metrics say about it. They have Ganglia's names, wherever they came from.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "query/nodes/timeline.h"

namespace effarchive {

struct GpuActivity {
  SampleSum use;  // Percent.
  SampleSum used_mib, free_mib, size_mib;
};

// How hard a node worked.
struct Activity {
  SampleSum load;
  SampleSum busy;  // Percent of the whole node.
  SampleSum cpus;
  std::vector<GpuActivity> gpus;  // By number, for all that the node is known to have.

  Activity& operator+=(const Activity& other);
  // The time that its best covered figure covers.
  std::int64_t CoveredSeconds() const;
};

bool IsGpuActivityMetric(std::string_view metric);
// Whether ActivityOver reads it, and whether MemoryUsedOver does.
bool IsActivityMetric(std::string_view metric);
bool IsMemoryMetric(std::string_view metric);

struct NodeMetrics {
  using Spans = std::span<const Window>;

  SampleSum Over(std::string_view metric, Spans spans) const;
  Activity ActivityOver(Spans spans) const;
  // The mean in bytes, without the caches that the kernel gives back.
  SampleSum MemoryUsedOver(Spans spans) const;

  std::map<std::string, Timeline, std::less<>> timelines;
};

}  // namespace effarchive
