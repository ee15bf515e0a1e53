#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <mutex>

#include "archive/segment_writer.h"

namespace effarchive {

// Keeps records that wait for their segment's turn, in a file without a name, so that nothing is left if the
// process dies. Several threads may use it.
class SpillFile {
 public:
  struct Extent {
    std::int64_t offset, size;
  };

  // The file is made on first use. /tmp is often memory, so this is the archive's own folder.
  explicit SpillFile(std::filesystem::path folder) : folder_(std::move(folder)) {}
  ~SpillFile();
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;

  Extent Write(const NumberedRecords& records);
  void Read(Extent extent, RecordBatch& batch) const;

 private:
  std::filesystem::path folder_;
  std::once_flag is_open_;
  int descriptor_ = -1;
  std::atomic<std::int64_t> size_ = 0;
};

}  // namespace effarchive
