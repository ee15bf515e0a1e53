#include "archive/store/writer_note.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>
#include <fstream>

namespace effarchive {
namespace {

std::filesystem::path NoteFile(const std::filesystem::path& archive) {
  std::error_code ignored;
  std::filesystem::path file = std::filesystem::canonical(archive, ignored);
  return file.empty() ? file : file.replace_filename("." + file.filename().string() + "-writer");
}

std::string DescribeThisProcess() {
  utsname system{};
  uname(&system);
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  const char* name = std::getenv("LOGNAME");  // Unlike USER, cron sets it.
  return fmt::format("process {} of {} on {}, since {:%F %T}", getpid(), name ? name : fmt::format("uid {}", getuid()),
                     system.nodename, *localtime_r(&now, &local));
}

}  // namespace

WriterNote::WriterNote(const std::filesystem::path& archive) : archive_(archive), text_(DescribeThisProcess()) {
  std::error_code ignored;
  std::filesystem::remove(NoteFile(archive), ignored);  // A killed writer's may be another user's file.
  std::ofstream(NoteFile(archive)) << text_ << '\n';
}

WriterNote::~WriterNote() {
  std::error_code ignored;
  if (Read(archive_) == text_) std::filesystem::remove(NoteFile(archive_), ignored);
}

std::string WriterNote::Read(const std::filesystem::path& archive) {
  std::string text;
  std::getline(std::ifstream(NoteFile(archive)), text);
  return text;
}

}  // namespace effarchive
