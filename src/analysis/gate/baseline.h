// The footprints of the runs that a pipeline is held to, oldest first.
#pragma once

#include <bitset>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "analysis/gate/footprint.h"

namespace effarchive {

using MetricSet = std::bitset<kGateMetrics.size()>;

// One metric of one stage.
struct MetricHistory {
  std::vector<Real> values;     // One for each run.
  std::size_t counts_from = 0;  // The runs before a change that was accepted only show in the trend.
  // The first few that count. They stay when their runs go, or the baseline would follow a slow creep.
  std::vector<double> first;

  std::vector<double> Counted() const;
};

using StageBaseline = PerMetric<MetricHistory>;

struct BaselineRun {
  std::string label, date;
  std::string fingerprint;  // Empty for a run of version 1, whose place in time is not known either.
};

// What a new run means for some metrics, each named by its stage and its place.
struct RunEffects {
  using Figures = std::set<std::pair<std::string, std::size_t>>;
  Figures restarts;  // They count from this run on.
  Figures drops;     // They stay out of the first runs, whose spread they would widen, and the limit with it.
};

struct Baseline {
  StageNaming naming;
  MetricSet metrics = MetricSet().set();
  std::vector<BaselineRun> runs;
  StageBaseline total;
  std::map<std::string, StageBaseline> stages;

  // Throws an Error that names the run if it is empty, partly unread, unfinished, failed or unmeasured.
  void Add(const PipelineRun& run, BaselineRun about = {}, const RunEffects& effects = {});
  bool Has(const PipelineRun& run) const;
  // The run with this label, or at this place from 1 on, as if it had never been there.
  void Drop(std::string_view label);
  void KeepLast(std::size_t count);

  // A stage that some runs did without may be missing from the next.
  static bool IsInEveryRun(const StageBaseline& stage);

 private:
  void Remove(std::size_t place, bool was_mistake);
};

void RequireFitForBaseline(const PipelineRun& run, MetricSet metrics);

// Further digits would only be noise in a diff. A run is rounded alike before it is compared.
double RoundForBaseline(double value, Unit unit);

}  // namespace effarchive
