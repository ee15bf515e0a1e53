// The footprints of the runs that a pipeline is held to.
#pragma once

#include <bitset>
#include <map>
#include <string>
#include <vector>

#include "analysis/gate/footprint.h"

namespace effarchive {

using MetricSet = std::bitset<kGateMetrics.size()>;

// For each metric, its values in the runs that have one. They ascend, so that the order of the runs leaves no trace.
using StageBaseline = PerMetric<std::vector<double>>;

struct Baseline {
  std::string stage_pattern;
  MetricSet metrics = MetricSet().set();
  std::size_t runs = 0;
  StageBaseline total;
  std::map<std::string, StageBaseline> stages;

  // Throws an Error that names the run if it is empty, partly unread, unfinished, failed or unmeasured.
  void Add(const PipelineRun& run);
  // A stage that some runs did without may be missing from the next.
  bool IsInEveryRun(const StageBaseline& stage) const;
};

}  // namespace effarchive
