#include "system/protection.h"

#include <fmt/format.h>

#include <mutex>
#include <vector>

#include "base/error.h"

namespace effarchive {
namespace {

namespace fs = std::filesystem;

std::recursive_mutex protections_mutex;
std::vector<std::pair<Protected, RoleOfFile>> protections;

}  // namespace

void Protect(Protected kind, RoleOfFile role_of) {
  const std::lock_guard lock(protections_mutex);
  protections.emplace_back(kind, std::move(role_of));
}

void ProtectInput(const std::string& path) {
  Protect(Protected::kInputs, [input = path == "-" ? "/dev/stdin" : path](const fs::path& file) {
    std::error_code ignored;
    return fs::equivalent(input, file, ignored) ? "an input of this command" : "";
  });
}

void RefuseIfProtected(const fs::path& file) {
  const fs::path target = ReplaceableTarget(file);
  std::error_code ignored;
  const bool replaces_file = fs::is_regular_file(target, ignored);
  const std::lock_guard lock(protections_mutex);
  for (const auto& [kind, role_of] : protections) {
    if (kind == Protected::kInputs && !replaces_file) continue;
    if (const std::string_view role = role_of(target.empty() ? file : target); !role.empty())
      throw Error(fmt::format("{} is {}, so nothing is written there", file.native(), role), "write to another file");
  }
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
