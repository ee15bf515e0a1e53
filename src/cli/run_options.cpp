#include "cli/run_options.h"

#include <fmt/format.h>

#include "cli/inputs.h"
#include "cli/job_reader.h"
#include "cli/options.h"

namespace effarchive {

std::vector<OptionGroup> WithRunOptions(OptionGroup own) {
  own.options.push_back({"stage", "REGEX", "a job's stage is what this captures in its name (default: the workload)"});
  own.options.push_back(
      {"allow-failed", "", "count failed and cancelled jobs like any other, as where tasks are retried"});
  OptionGroup inputs = InputOptions();
  // The filter of that name serves as both.
  std::erase_if(inputs.options, [](const Option& option) { return option.name == "cluster"; });
  return {std::move(own), FilterOptions(), SourceOptions(), std::move(inputs)};
}

PipelineRun RunOf(const Arguments& arguments, const SettingsFile& settings, const std::optional<std::string>& input,
                  FootprintPlan plan) {
  const JobReader reader(arguments, settings, {.inputs = input ? std::vector{*input} : std::vector<std::string>()});
  PipelineRun run{.name = input.value_or(fmt::format("the selection from {}", reader.origin_name()))};
  if (!reader.is_archive()) run.rejected_lines = reader.archive.manifest().rejected_lines;
  plan.allows_failures = arguments.Has("allow-failed");
  run.footprint = MeasureFootprint(reader.source, reader.filter, plan);
  if (!input) reader.TellCaveats(run.footprint.total.jobs.empty());
  return run;
}

}  // namespace effarchive
