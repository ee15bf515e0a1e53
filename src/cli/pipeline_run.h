// One run of a pipeline, for `baseline` and `check`.
#pragma once

#include <optional>
#include <string>

#include "analysis/gate/stages.h"
#include "cli/command.h"
#include "cli/job_reader.h"
#include "query/scan/scan.h"
#include "settings/settings_file.h"

namespace effarchive {

// Those of reading an input, of choosing its jobs and of telling its stages.
std::vector<OptionGroup> WithRunOptions(OptionGroup own);

// As MakeStageNamer, with names that come back from a baseline's JSON as they went in.
StageNamer StageNamerOf(const std::string& pattern);

struct PipelineRun {
  // The jobs that the filters select, from a file or folder, or else from the archive.
  PipelineRun(const Arguments& arguments, const SettingsFile& settings, const std::optional<std::string>& input,
              FieldSet fields);

  std::string name;
  JobList list;
  std::int64_t rejected_lines = 0;  // Each may have been a job of the run.
};

}  // namespace effarchive
