#pragma once

#include <functional>
#include <string>

#include "model/job.h"

namespace effarchive {

// Names the stage of a pipeline that a job belongs to. It reads the job's name and the path of its log.
using StageNamer = std::function<std::string(const Job& job)>;

// The stage is the first group that `pattern` captures in the name, or all that it matches. Without a pattern or a
// match, it is the process or rule of Nextflow or Snakemake, and else the workload.
// Throws an Error for a malformed pattern.
StageNamer MakeStageNamer(const std::string& pattern);

}  // namespace effarchive
