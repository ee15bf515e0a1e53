#include "ingest/input_list.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/error.h"

namespace effarchive {
namespace {

namespace fs = std::filesystem;

void ListFolder(const fs::path& folder, const fs::path& archive, std::vector<Input>& inputs) {
  const auto first = std::ssize(inputs);
  const std::string archive_name = archive.filename();
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
    const std::string& path = entry->path().native();
    const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
    if (name.starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      // Closing any descriptor of the archive would drop this process's lock on it.
      std::error_code ignored;
      const bool may_be_archive = name.starts_with(archive_name) || entry->is_symlink();
      const std::string_view stem =
          path.ends_with("-journal") ? std::string_view(path).substr(0, path.rfind('-')) : path;
      if (!may_be_archive || !fs::equivalent(stem, archive, ignored)) inputs.push_back({path, false});
    }
  }
  std::ranges::sort(inputs.begin() + first, inputs.end(), {}, &Input::path);
}

}  // namespace

std::vector<Input> ListInputs(std::span<const std::string> names, const fs::path& archive) {
  std::vector<Input> inputs;
  for (const std::string& name : names) {
    std::error_code problem;
    if (name != "-" && fs::is_directory(name, problem)) {
      ListFolder(name, archive, inputs);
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
