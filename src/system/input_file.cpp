#include "system/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

#include "base/error.h"
#include "base/strings.h"

namespace effarchive {
namespace {

Error SystemError() { return Error(std::generic_category().message(errno)); }

}  // namespace

InputFile::InputFile(const std::string& path)
    : descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY)) {
  if (descriptor_ < 0) throw SystemError();
  if (struct stat status{}; path != "-" && fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
    size_ = status.st_size;
    changed_ns_ = status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec;
  }
}

InputFile::~InputFile() { close(descriptor_); }

std::size_t InputFile::Read(std::span<char> buffer) {
  const bool is_first = position_ == 0;
  buffer = buffer.first(ReadDecompressed(buffer));
  const std::string_view text(buffer.data(), buffer.size());
  // Excel's "CSV (Macintosh)" ends its lines in a carriage return alone.
  if (is_first) ends_lines_in_returns_ = !Contains(text, "\n") && Contains(text, "\r");
  if (ends_lines_in_returns_) std::ranges::replace(buffer, '\r', '\n');
  return buffer.size();
}

std::size_t InputFile::ReadDecompressed(std::span<char> buffer) {
  if (decompressed_) return decompressed_(buffer);
  const bool is_first = position_ == 0;
  const std::size_t size = ReadStored(buffer);
  if (is_first) decompressed_ = Decompressed({buffer.data(), size}, std::bind_front(&InputFile::ReadStored, this));
  return decompressed_ ? decompressed_(buffer) : size;
}

std::string InputFile::ReadTail(std::size_t size) const {
  std::string tail(decompressed_ ? 0 : std::min<std::size_t>(size, size_), '\0');
  const ssize_t count = tail.empty() ? 0 : pread(descriptor_, tail.data(), tail.size(), size_ - std::ssize(tail));
  if (count < 0) throw SystemError();
  tail.resize(count);
  return tail;
}

std::size_t InputFile::ReadStored(std::span<char> buffer) {
  std::size_t filled = 0;
  // A file is read to the size it had when opened, which spares many small files a call each.
  while (filled < buffer.size() && (size_ == 0 || position_ < size_)) {
    const ssize_t count = read(descriptor_, buffer.data() + filled, buffer.size() - filled);
    if (count < 0 && errno != EINTR) throw SystemError();
    if (count == 0) break;
    filled += std::max<ssize_t>(count, 0);
    position_ += std::max<ssize_t>(count, 0);
  }
  return filled;
}

}  // namespace effarchive
