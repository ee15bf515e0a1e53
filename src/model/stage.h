// The stage of a pipeline that a job belongs to.
#pragma once

#include <string>

#include "model/job.h"

namespace effarchive {

// The process or rule of Nextflow or Snakemake, or the program that was timed; else the workload. A workload would fold
// digits, and make one stage of STEP1 and STEP2. Empty for a job without a name.
std::string StageOf(const Job& job);

// What Nextflow puts before a task's name when it gives it to a scheduler.
inline constexpr std::string_view kNextflowPrefix = "nf-";
inline constexpr FieldSet kStageFields{&Job::name, &Job::output, &Job::scheduler};

}  // namespace effarchive
