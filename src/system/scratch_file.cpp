#include "system/scratch_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "base/error.h"
#include "system/interruption.h"

namespace effarchive {

ScratchFile::~ScratchFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

ScratchFile::Extent ScratchFile::Write(std::string_view bytes) {
  std::call_once(is_open_, [&] {
    std::error_code failure;
    if (folder_.empty()) folder_ = std::filesystem::temp_directory_path(failure);
    if (failure) throw Error("cannot use a temporary file: " + failure.message(), "set TMPDIR to a folder with room");
    const Uninterrupted step;
    std::string name = folder_ / ".effarchive-XXXXXX";
    descriptor_ = mkstemp(name.data());
    if (descriptor_ < 0) Fail(errno);
    unlink(name.c_str());
  });
  const Extent extent{size_.fetch_add(std::ssize(bytes)), std::ssize(bytes)};
  const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), extent.offset);
  if (written != extent.size) Fail(written < 0 ? errno : ENOSPC);
  return extent;
}

std::string ScratchFile::Read(Extent extent) const {
  std::string bytes(extent.size, '\0');
  const ssize_t size = pread(descriptor_, bytes.data(), bytes.size(), extent.offset);
  if (size != extent.size) Fail(size < 0 ? errno : EIO);
  return bytes;
}

void ScratchFile::Fail(int cause) const {
  throw Error(
      fmt::format("cannot use a temporary file in {}: {}", folder_.string(), std::generic_category().message(cause)));
}

}  // namespace effarchive
