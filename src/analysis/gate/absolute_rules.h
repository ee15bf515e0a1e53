// The checks that need no baseline.
#pragma once

#include <string>
#include <vector>

#include "analysis/gate/checks.h"
#include "analysis/gate/footprint.h"
#include "analysis/gate/limits.h"
#include "query/filter/condition.h"

namespace effarchive {

// A test that every job must pass: see ParseCondition.
struct Requirement {
  std::string text;
  Condition condition;
};

// A check for each stage with a job that failed or has not ended.
std::vector<Check> CheckEndings(const Footprint& run);

// A check for each stage. A requirement about GPUs leaves out the jobs that have none.
std::vector<Check> CheckRequirement(const Footprint& run, const Requirement& requirement);

Check CheckMaximum(const Footprint& run, const Maximum& maximum);

}  // namespace effarchive
