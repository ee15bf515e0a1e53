#include "archive/store/write_back.h"

#include <fcntl.h>

#include "base/number.h"

namespace effarchive {

void WriteBack::NoteWritten(std::size_t bytes) {
  unwritten_bytes_ += bytes;
  if (unwritten_bytes_ < 4 * kMiB) return;
  unwritten_bytes_ = 0;
  if (descriptor_ < 0) descriptor_ = open(file_.c_str(), O_RDONLY | O_CLOEXEC);
  sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
}

}  // namespace effarchive
