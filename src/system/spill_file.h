#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>

namespace effarchive {

// Keeps bytes for later: the first in memory, and the rest in a file without a name, so that nothing is left if the
// process dies. Several threads may use it. Throws Errors.
class SpillFile {
 public:
  struct Extent {
    std::int64_t offset = 0, size = 0;
  };

  // The file is made when it is first needed.
  SpillFile(std::filesystem::path folder, std::size_t memory_bytes)
      : folder_(std::move(folder)), memory_bytes_(memory_bytes) {}
  ~SpillFile();
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;

  Extent Write(std::string_view bytes);
  // All or a part of what one call wrote.
  std::string Read(Extent extent) const;

 private:
  void Open();

  const std::filesystem::path folder_;
  const std::size_t memory_bytes_;

  mutable std::mutex mutex_;
  std::string in_memory_;
  int descriptor_ = -1;
  std::int64_t size_ = 0;
};

// For those who may not be able to write beside the archive: $TMPDIR, or else /var/tmp, since /tmp is often memory.
std::filesystem::path FolderForSpilling();

}  // namespace effarchive
