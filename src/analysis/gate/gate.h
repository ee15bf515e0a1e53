// Judges a run of a pipeline.
#pragma once

#include <string>
#include <vector>

#include "analysis/gate/baseline.h"
#include "analysis/gate/checks.h"
#include "analysis/gate/limits.h"
#include "query/filter/condition.h"

namespace effarchive {

// A test that every job must pass: see ParseCondition.
struct Requirement {
  std::string text;
  Condition condition;
};

// What a run is held to.
struct Gate {
  std::optional<Baseline> baseline;
  std::string stage_pattern;
  Floors floors;
  std::vector<Requirement> requirements;
  std::vector<Maximum> maximums;

  // What the run's jobs must have.
  FieldSet Fields() const;

  struct Judgement {
    std::vector<Check> checks;
    std::string subject;  // "16 jobs in 4 stages, from run.txt".
  };
  Judgement Judge(const PipelineRun& run) const;
};

}  // namespace effarchive
