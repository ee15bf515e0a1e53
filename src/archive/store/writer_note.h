// A lock does not say who holds it, least of all across hosts, so a writer leaves a hidden note beside the archive.
// The note is a courtesy: nothing depends on it, and a failure to write it is ignored.
#pragma once

#include <filesystem>
#include <string>

namespace effarchive {

class WriterNote {
 public:
  // Call it while holding the archive's write lock.
  explicit WriterNote(const std::filesystem::path& archive);
  ~WriterNote();
  WriterNote(const WriterNote&) = delete;
  WriterNote& operator=(const WriterNote&) = delete;

  // "process 4711 of u014 on login1, since 2025-11-03 02:00:01"; empty if there is no note.
  static std::string Read(const std::filesystem::path& archive);

 private:
  std::filesystem::path archive_;
  std::string text_;
};

}  // namespace effarchive
