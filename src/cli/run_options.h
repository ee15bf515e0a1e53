// The options that name one run of a pipeline, for `baseline` and `check`.
#pragma once

#include "analysis/gate/footprint.h"
#include "analysis/gate/limits.h"
#include "cli/command.h"
#include "settings/settings_file.h"

namespace effarchive {

// Those of reading an input, of choosing its jobs and of telling its stages.
std::vector<OptionGroup> WithRunOptions(OptionGroup own);

// From the settings, and then --tolerance.
Floors FloorsOf(const Arguments& arguments, const SettingsFile& settings);

// The jobs that the filters select, from a file or folder, or else from the archive.
PipelineRun RunOf(const Arguments& arguments, const SettingsFile& settings, const std::optional<std::string>& input,
                  FootprintPlan plan);

}  // namespace effarchive
