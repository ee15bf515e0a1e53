#include "cli/run_options.h"

#include <fmt/format.h>

#include "base/calendar.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/job_reader.h"
#include "cli/options.h"

namespace effarchive {

std::vector<OptionGroup> WithRunOptions(OptionGroup own) {
  own.options.push_back({"tolerance", "FLOOR",
                         "allow at least this: 20%, cpu_s=10%, STAGE:mem_peak_bytes=2G (default: 15%); repeatable", 0,
                         true});
  own.options.push_back(StageOption());
  own.options.push_back(
      {"allow-failed", "", "count failed and cancelled jobs like any other, as where tasks are retried"});
  OptionGroup inputs = InputOptions();
  // The filter of that name serves as both.
  std::erase_if(inputs.options, [](const Option& option) { return option.name == "cluster"; });
  return {std::move(own), FilterOptions(), SourceOptions(), std::move(inputs)};
}

Floors FloorsOf(const Arguments& arguments, const SettingsFile& settings) {
  Floors floors;
  settings.AllowOnly({"check"}, std::to_array<std::string_view>({"tolerances"}));
  for (const std::string& text : settings.GetTexts({"check", "tolerances"})) floors.Set(text);
  for (const std::string& text : arguments.All("tolerance")) floors.Set(text);
  return floors;
}

PipelineRun RunOf(const Arguments& arguments, const SettingsFile& settings, const std::optional<std::string>& input,
                  FootprintPlan plan) {
  const JobReader reader(arguments, settings, {.inputs = input ? std::vector{*input} : std::vector<std::string>()});
  PipelineRun run{.name = input.value_or(fmt::format("the selection from {}", reader.origin_name()))};
  if (!reader.is_archive()) run.rejected_lines = reader.archive.manifest().rejected_lines;
  plan.allows_failures = arguments.Has("allow-failed");
  run.footprint = MeasureFootprint(reader.source, reader.filter, plan);
  run.has_cached_tasks = reader.saw_cached_tasks();
  run.date = FormatDay(Zone(reader.archive.zone()).ToWall(*run.footprint.total.last_end.Or(std::time(nullptr))));
  if (run.footprint.stages.contains("#"))
    Warn(
        "some jobs are named only by a number or a UUID, so they are one stage, '#'; for Snakemake's Slurm plugin, add "
        "Comment to sacct's fields");
  if (!input) reader.TellCaveats(run.footprint.total.jobs.empty());
  return run;
}

}  // namespace effarchive
