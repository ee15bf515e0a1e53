#include "ingest/input_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.h"

namespace effarchive {
namespace {

namespace fs = std::filesystem;

// Closing any descriptor of the archive would drop this process's lock on it.
bool IsArchiveOrItsJournal(const fs::directory_entry& entry, std::string_view name, const fs::path& archive) {
  std::error_code ignored;
  if (!name.starts_with(archive.filename().native()) && !entry.is_symlink(ignored)) return false;
  const std::string_view path = entry.path().native();
  return fs::equivalent(path.ends_with("-journal") ? path.substr(0, path.rfind('-')) : path, archive, ignored);
}

// A folder that cannot be listed and a link that leads nowhere become inputs, so that they are named as skipped.
void ListFolder(const fs::path& folder, const fs::path& archive, std::set<fs::path>& seen, std::vector<Input>& inputs) {
  std::error_code problem;
  const fs::directory_iterator entries(folder, problem);
  if (problem) return inputs.push_back({folder, /*is_named=*/seen.empty()});
  if (!seen.insert(fs::canonical(folder)).second) return;
  std::set<fs::path> subfolders;  // In order, so that of two ways to one folder the same is always taken.
  for (const fs::directory_entry& entry : entries) {
    const std::string& path = entry.path().native();
    const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
    // Only its logs tell which rule a job of Snakemake's Slurm plugin was of.
    if (name == ".snakemake" && fs::is_directory(entry.path() / "slurm_logs", problem))
      subfolders.insert(entry.path() / "slurm_logs");
    if (name.starts_with('.')) continue;
    if (entry.is_regular_file(problem) || problem) {
      if (!IsArchiveOrItsJournal(entry, name, archive)) inputs.push_back({path, false});
    } else if (entry.is_directory()) {
      subfolders.insert(entry.path());
    }
  }
  for (const fs::path& subfolder : subfolders) ListFolder(subfolder, archive, seen, inputs);
}

}  // namespace

std::vector<Input> ListInputs(std::span<const std::string> names, const fs::path& archive) {
  std::vector<Input> inputs;
  for (const std::string& name : names) {
    std::error_code problem;
    if (name != "-" && fs::is_directory(name, problem)) {
      const auto first = std::ssize(inputs);
      std::set<fs::path> seen;
      ListFolder(name, archive, seen, inputs);
      std::ranges::sort(inputs.begin() + first, inputs.end(), {}, &Input::path);
    } else if (problem) {
      throw Error(fmt::format("{}: {}", name, problem.message()));
    } else if (fs::equivalent(name, archive, problem)) {
      throw Error(fmt::format("{} is the archive itself", name));
    } else {
      inputs.push_back({name});
    }
  }
  return inputs;
}

}  // namespace effarchive
