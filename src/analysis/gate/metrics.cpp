#include "analysis/gate/metrics.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <vector>

#include "base/error.h"
#include "base/strings.h"
#include "model/columns.h"

namespace effarchive {

std::size_t FindGateMetric(std::string_view name) {
  std::vector<std::string_view> names;
  for (const GateMetric& metric : kGateMetrics) {
    if (IsSameColumnName(metric.name, name)) return names.size();
    names.push_back(metric.name);
  }
  throw UnknownName("metric", name, names);
}

std::string ListGateMetrics() { return fmt::to_string(fmt::join(NamesIn(kGateMetrics, &GateMetric::name), ", ")); }

Real CountMemoryKills(const Job& job) {
  if (!job.runs) return WasKilledForMemory(job);
  const std::vector<RunShare> runs = RunsOf(job);
  return std::ranges::count(runs.begin(), runs.end() - 1, State::kOutOfMemory, &RunShare::state) +
         WasKilledForMemory(job);
}

}  // namespace effarchive
