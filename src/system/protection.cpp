#include "system/protection.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <vector>

#include "base/error.h"

namespace effarchive {
namespace {

namespace fs = std::filesystem;

struct ProtectedFiles {
  std::mutex mutex;
  std::vector<std::string> inputs;
  std::vector<const Protection::RoleOf*> tests;

  std::string_view RoleOf(const fs::path& file) {
    const std::lock_guard lock(mutex);
    std::error_code ignored;
    const auto is_it = [&](const std::string& input) { return fs::equivalent(input, file, ignored); };
    if (fs::is_regular_file(file, ignored) && std::ranges::any_of(inputs, is_it)) return "an input of this command";
    for (const Protection::RoleOf* test : tests) {
      if (const std::string_view role = (*test)(file); !role.empty()) return role;
    }
    return {};
  }
};

ProtectedFiles protected_files;

}  // namespace

void ProtectInput(const std::string& path) {
  const std::lock_guard lock(protected_files.mutex);
  protected_files.inputs.push_back(path == "-" ? "/dev/stdin" : path);
}

Protection::Protection(RoleOf role_of) : role_of_(std::move(role_of)) {
  const std::lock_guard lock(protected_files.mutex);
  protected_files.tests.push_back(&role_of_);
}

Protection::~Protection() {
  const std::lock_guard lock(protected_files.mutex);
  std::erase(protected_files.tests, &role_of_);
}

void RefuseIfProtected(const fs::path& file) {
  const fs::path target = ReplaceableTarget(file);
  const std::string_view role = protected_files.RoleOf(target.empty() ? file : target);
  if (role.empty()) return;
  throw Error(fmt::format("{} is {}, so nothing is written there", file.native(), role), "write to another file");
}

fs::path ReplaceableTarget(fs::path file) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;  // Opening the file reports it.
  for (int links = 0; links < kMostLinks; ++links) {
    const fs::path folder = fs::weakly_canonical(fs::absolute(file).parent_path(), ignored);
    // /dev/stdout leads through /proc, and may end at a regular file that the shell holds open.
    if (folder.native().starts_with("/proc/")) return {};
    const fs::file_status status = fs::symlink_status(file, ignored);
    if (!fs::is_symlink(status)) return fs::exists(status) && !fs::is_regular_file(status) ? fs::path() : file;
    file = folder / fs::read_symlink(file, ignored);
  }
  return {};
}

}  // namespace effarchive
