#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "system/decompression.h"

namespace effarchive {

// The bytes of a file or of standard input, decompressed if they are gzip, zstd, bzip2 or xz. Throws Errors.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  // Fills `buffer` unless the input ends first.
  std::size_t Read(std::span<char> buffer);
  // The last bytes, without moving the position; empty unless this is a regular file that is not compressed.
  std::string ReadTail(std::size_t size) const;

  // Of the file as stored; 0 for a pipe.
  std::int64_t size() const { return size_; }
  std::int64_t changed_ns() const { return changed_ns_; }
  std::int64_t position() const { return position_; }
  bool is_compressed() const { return decompressed_ != nullptr; }

 private:
  std::size_t ReadDecompressed(std::span<char> buffer);
  std::size_t ReadStored(std::span<char> buffer);

  int descriptor_;
  bool ends_lines_in_returns_ = false;
  std::int64_t size_ = 0, changed_ns_ = 0, position_ = 0;
  ByteSource decompressed_;
};

}  // namespace effarchive
