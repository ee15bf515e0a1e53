// One run of a pipeline, for `baseline` and `check`.
#pragma once

#include <optional>
#include <string>

#include "cli/command.h"
#include "query/scan.h"

namespace effarchive {

// Those of reading an input, of choosing its jobs and of telling its stages.
std::vector<OptionGroup> WithRunOptions(OptionGroup own);

struct PipelineRun {
  // The jobs that the filters select, from a file or folder, or else from the archive.
  PipelineRun(const Arguments& arguments, const std::optional<std::string>& input, FieldSet fields);

  std::string name;
  JobList list;
  std::int64_t rejected_lines = 0;  // Each may have been a job of the run.
};

}  // namespace effarchive
