// The checks that need no baseline.
#pragma once

#include <string>
#include <vector>

#include "analysis/gate/footprint.h"
#include "analysis/gate/limits.h"
#include "analysis/gate/verdict.h"
#include "query/condition.h"

namespace effarchive {

// A test that every job must pass: see ParseCondition.
struct Requirement {
  std::string text;
  Condition condition;
};

// A verdict for each stage with a job that failed or has not ended.
std::vector<Verdict> CheckEndings(const Footprint& run);

// A verdict for each stage. A requirement about GPUs leaves out the jobs that have none.
std::vector<Verdict> CheckRequirement(const Footprint& run, const Requirement& requirement);

Verdict CheckMaximum(const Footprint& run, const Maximum& maximum);

}  // namespace effarchive
