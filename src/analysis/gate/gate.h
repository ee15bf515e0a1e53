// Judges a run of a pipeline.
#pragma once

#include <string>
#include <vector>

#include "analysis/gate/baseline.h"
#include "analysis/gate/checks.h"
#include "analysis/gate/limits.h"

namespace effarchive {

// What a run is held to.
struct Gate {
  std::optional<Baseline> baseline;
  StageNaming naming;
  Floors floors;
  std::vector<Requirement> requirements;
  std::vector<Maximum> maximums;

  // How the run must have been measured.
  FootprintPlan Plan() const;

  struct Judgement {
    std::vector<Check> checks;
    std::string subject;  // "16 jobs in 4 stages, from run.txt".
  };
  Judgement Judge(const PipelineRun& run) const;
};

}  // namespace effarchive
