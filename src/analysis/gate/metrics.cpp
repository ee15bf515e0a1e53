#include "analysis/gate/metrics.h"

#include <vector>

#include "base/error.h"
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

}  // namespace effarchive
