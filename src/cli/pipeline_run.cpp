#include "cli/pipeline_run.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/unicode.h"
#include "cli/inputs.h"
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
  for (const LedgerEntry& entry : summary.read) ProtectInput(entry.path);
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

StageNamer StageNamerOf(const std::string& pattern) {
  return [stage_of = MakeStageNamer(pattern)](const Job& job) { return ValidUtf8(stage_of(job)); };
}

PipelineRun::PipelineRun(const Arguments& arguments, const SettingsFile& settings,
                         const std::optional<std::string>& input, FieldSet fields) {
  ArchiveOptions options = ArchiveOptionsOf(arguments, settings);
  name = input.value_or(fmt::format("the selection from {}", options.file.string()));
  std::optional<TemporaryFolder> folder;
  if (input) {
    options.file = folder.emplace().path() / "run.db";
    rejected_lines = IngestRun(arguments, settings, *input, options);
  }
  const JobReader reader(arguments, settings, input ? options.file : "");
  CollectJobs(reader.source, reader.filter, fields, list);
  if (!input) reader.TellCaveats(list.jobs.empty());
}

}  // namespace effarchive
