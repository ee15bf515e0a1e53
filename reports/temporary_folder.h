#pragma once

#include <filesystem>
#include <optional>

#include "system/interruption.h"

namespace effarchive {

// A folder of its own under $TMPDIR, removed with all that it holds.
class TemporaryFolder {
 public:
  // Throws an Error if it cannot be made.
  TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::optional<Cleanup> removal_;
};

}  // namespace effarchive
