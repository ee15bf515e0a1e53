#include "cli/run_options.h"

#include <fmt/format.h>

#include "cli/inputs.h"
#include "cli/job_reader.h"
#include "cli/options.h"
#include "reports/temporary_folder.h"
#include "system/protection.h"

namespace effarchive {
namespace {

// Returns how many lines were set aside.
std::int64_t IngestRun(const Arguments& arguments, const SettingsFile& settings, const std::string& input,
                       const ArchiveOptions& options) {
  Archive archive(options, Access::kCreate);
  const IngestSummary summary =
      IngestWithProgress(archive, {&input, 1}, IngestOptionsOf(arguments, settings, archive.zone()));
  TellAboutInputs(summary);
  // Not what was skipped in a folder, which may be an earlier output.
  ForEachInLedger(archive, [](const LedgerEntry& entry) { ProtectInput(entry.path); });
  ProtectInput(input);
  archive.Commit();
  return archive.manifest().rejected_lines;
}

}  // namespace

std::vector<OptionGroup> WithRunOptions(OptionGroup own) {
  own.options.push_back({"stage", "REGEX", "a job's stage is what this captures in its name (default: the workload)"});
  own.options.push_back(
      {"allow-failed", "", "count failed and cancelled jobs like any other, as where tasks are retried"});
  OptionGroup inputs = InputOptions();
  // The filter of that name serves as both.
  std::erase_if(inputs.options, [](const Option& option) { return option.name == "cluster"; });
  return {std::move(own), FilterOptions(), std::move(inputs)};
}

PipelineRun RunOf(const Arguments& arguments, const SettingsFile& settings, const std::optional<std::string>& input,
                  FootprintPlan plan) {
  ArchiveOptions options = ArchiveOptionsOf(arguments, settings);
  PipelineRun run{.name = input.value_or(fmt::format("the selection from {}", options.file.string()))};
  plan.allows_failures = arguments.Has("allow-failed");
  std::optional<TemporaryFolder> folder;
  if (input) {
    options.file = folder.emplace().path() / "run.db";
    run.rejected_lines = IngestRun(arguments, settings, *input, options);
  }
  const JobReader reader(arguments, settings, options);
  run.footprint = MeasureFootprint(reader.source, reader.filter, plan);
  if (!input) reader.TellCaveats(run.footprint.total.jobs.empty());
  return run;
}

}  // namespace effarchive
