#include "cli/pipeline_run.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "cli/inputs.h"
#include "cli/options.h"
#include "cli/reading.h"

namespace effarchive {
namespace {

class TemporaryFolder {
 public:
  TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "effarchive-XXXXXX") {
    if (!mkdtemp(path_.data())) throw std::system_error(errno, std::generic_category(), "cannot make " + path_);
  }
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  std::filesystem::path operator/(std::string_view name) const { return std::filesystem::path(path_) / name; }

 private:
  std::string path_;
};

// Returns how many lines were set aside.
std::int64_t IngestRun(const Arguments& arguments, const std::string& input, const ArchiveOptions& options) {
  Archive archive(options, Access::kCreate);
  TellAboutInputs(IngestWithProgress(archive, {&input, 1}, IngestOptionsOf(arguments, archive.zone())));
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

PipelineRun::PipelineRun(const Arguments& arguments, const std::optional<std::string>& input, FieldSet fields) {
  ArchiveOptions options = ArchiveOptionsOf(arguments, SettingsFile(arguments));
  name = input.value_or(fmt::format("the selection from {}", options.file.string()));
  std::optional<TemporaryFolder> folder;
  if (input) {
    options.file = folder.emplace() / "run.db";
    rejected_lines = IngestRun(arguments, *input, options);
  }
  const Reading reading(arguments, options);
  CollectJobs(reading.source, reading.filter, fields, list);
  if (!input) reading.TellCaveats(list.jobs.empty());
}

}  // namespace effarchive
