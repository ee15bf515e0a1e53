#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>

namespace effarchive {

// Holds what does not fit in memory. It has no name, so nothing is left if the process dies. Any thread may use it.
class ScratchFile {
 public:
  struct Extent {
    std::int64_t offset = 0, size = 0;
  };

  // The file is made on first use. Without a folder, it is made in TMPDIR.
  explicit ScratchFile(std::filesystem::path folder = {}) : folder_(std::move(folder)) {}
  ~ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  Extent Write(std::string_view bytes);
  std::string Read(Extent extent) const;

 private:
  [[noreturn]] void Fail(int cause) const;

  std::filesystem::path folder_;
  std::once_flag is_open_;
  int descriptor_ = -1;
  std::atomic<std::int64_t> size_ = 0;
};

}  // namespace effarchive
