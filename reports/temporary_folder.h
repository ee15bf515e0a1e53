#pragma once

#include <filesystem>

namespace effarchive {

// A folder of its own under $TMPDIR, removed with all that it holds.
class TemporaryFolder {
 public:
  // Throws an Error if it cannot be made.
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace effarchive
