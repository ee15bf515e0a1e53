#pragma once

#include <cstddef>
#include <filesystem>

namespace effarchive {

// Has the kernel write a growing file out meanwhile, so that the commit at the end has little left to wait for.
// It is only a hint: what makes the file durable is the commit.
class WriteBack {
 public:
  explicit WriteBack(std::filesystem::path file) : file_(std::move(file)) {}

  void NoteWritten(std::size_t bytes);

 private:
  std::filesystem::path file_;
  int descriptor_ = -1;  // Never closed, since that would drop all of the process's locks on the file.
  std::size_t unwritten_bytes_ = 0;
};

}  // namespace effarchive
