#include "system/spill_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

#include "base/error.h"
#include "system/interruption.h"

namespace effarchive {
namespace {

Error SpillFailure(const std::filesystem::path& folder, int cause) {
  return Error(
      fmt::format("cannot use a temporary file in {}: {}", folder.string(), std::generic_category().message(cause)));
}

}  // namespace

SpillFile::~SpillFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

void SpillFile::Open() {
  const Uninterrupted step;
  std::string name = folder_ / ".effarchive-XXXXXX";
  descriptor_ = mkstemp(name.data());
  if (descriptor_ < 0) throw SpillFailure(folder_, errno);
  unlink(name.c_str());
}

SpillFile::Extent SpillFile::Write(std::string_view bytes) {
  std::unique_lock lock(mutex_);
  const Extent extent{size_, std::ssize(bytes)};
  if (descriptor_ < 0 && in_memory_.size() + bytes.size() <= memory_bytes_) {
    in_memory_.reserve(memory_bytes_);
    size_ = std::ssize(in_memory_.append(bytes));
    return extent;
  }
  if (descriptor_ < 0) Open();
  size_ += extent.size;
  const std::int64_t offset = extent.offset - std::ssize(in_memory_);
  lock.unlock();
  const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
  if (written != extent.size) throw SpillFailure(folder_, written < 0 ? errno : ENOSPC);
  return extent;
}

std::string SpillFile::Read(Extent extent) const {
  std::unique_lock lock(mutex_);
  const std::int64_t offset = extent.offset - std::ssize(in_memory_);
  if (offset + extent.size <= 0) return in_memory_.substr(extent.offset, extent.size);
  lock.unlock();
  std::string bytes(extent.size, '\0');
  const ssize_t size = pread(descriptor_, bytes.data(), bytes.size(), offset);
  if (size != extent.size) throw SpillFailure(folder_, size < 0 ? errno : EIO);
  return bytes;
}

std::filesystem::path FolderForSpilling() {
  const char* folder = std::getenv("TMPDIR");
  return folder && *folder ? folder : "/var/tmp";
}

}  // namespace effarchive
