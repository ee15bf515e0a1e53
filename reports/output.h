#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "system/interruption.h"

namespace effarchive {

// Buffered bytes on their way to a file or to standard output. Any failure is thrown as an Error.
//
// A file is written under another name and takes its own in Commit, so it appears whole or not at all. A symbolic link
// is followed; a device, a pipe or /dev/stdout is written in place. A file that system/protection.h covers is refused.
class Output {
 public:
  // An empty path is standard output.
  explicit Output(const std::filesystem::path& file);
  ~Output();
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  void Write(std::string_view bytes) {
    if (bytes.size() >= kBufferBytes) return Flush(bytes);
    buffer_ += bytes;
    FlushIfFull();
  }
  // For writers that append many small pieces, and then call FlushIfFull.
  std::string& buffer() { return buffer_; }
  void FlushIfFull() {
    if (buffer_.size() >= kBufferBytes) Flush();
  }
  void Commit();

  bool IsTerminal() const;
  // The file that Commit publishes, for a library that opens its own. Empty when writing in place.
  const std::filesystem::path& draft() const { return draft_; }

 private:
  static constexpr std::size_t kBufferBytes = std::size_t{1} << 16;

  void OpenDraft();
  void Flush(std::string_view more = {});
  [[noreturn]] void Fail() const;

  std::filesystem::path file_;    // As the user named it.
  std::filesystem::path target_;  // Where its links lead.
  std::filesystem::path draft_;   // Empty when writing in place.
  int descriptor_ = -1;
  std::string buffer_;
  std::optional<Cleanup> removal_;
};

// Writes `bytes` as a whole file.
void WriteFile(const std::filesystem::path& file, std::string_view bytes);
// With any that are missing above it.
void MakeFolder(const std::filesystem::path& folder);
// Any byte that could leave the folder, hide the file or mean something to a shell is written as %XX.
std::string SafeFileName(std::string_view name);

}  // namespace effarchive
