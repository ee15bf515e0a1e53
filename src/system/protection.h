// The files that no output may replace or add to.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace effarchive {

// From now on, and by whatever path or link it is reached. `-` is standard input.
void ProtectInput(const std::string& path);

// Protects, for as long as it lives, the files of which `role_of` says what they are, such as "an archive". It is given
// paths that may not exist yet, on any thread, and returns nothing for all others.
class Protection {
 public:
  using RoleOf = std::function<std::string_view(const std::filesystem::path& file)>;

  explicit Protection(RoleOf role_of);
  ~Protection();
  Protection(const Protection&) = delete;
  Protection& operator=(const Protection&) = delete;

 private:
  RoleOf role_of_;
};

// Throws an Error if writing to `file` would harm one of them. Call it where the file is opened.
void RefuseIfProtected(const std::filesystem::path& file);

// The file that a new one must replace, at the end of any links; empty if `file` is a stream, which can only be written
// in place.
std::filesystem::path ReplaceableTarget(std::filesystem::path file);

}  // namespace effarchive
