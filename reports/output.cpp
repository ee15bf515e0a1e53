#include "reports/output.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/strings.h"
#include "base/text.h"
#include "system/protection.h"
#include "system/stall.h"

namespace effarchive {

namespace fs = std::filesystem;

Output::Output(const fs::path& file) : file_(file), descriptor_(STDOUT_FILENO) {
  RefuseIfProtected(file.empty() ? "/dev/stdout" : file);
  if (file.empty()) {
    std::fflush(stdout);  // What a command has printed comes first.
    return;
  }
  target_ = ReplaceableTarget(file);
  if (target_.empty()) {
    const Stall stall;  // A named pipe opens only once it has a reader.
    descriptor_ = open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor_ < 0) Fail();
  } else {
    OpenDraft();
  }
}

Output::~Output() {
  if (!file_.empty() && descriptor_ >= 0) close(descriptor_);
}

void Output::OpenDraft() {
  struct stat replaced {};
  const bool is_replacing = stat(target_.c_str(), &replaced) == 0;
  if (is_replacing && access(target_.c_str(), W_OK) != 0) Fail();

  const Uninterrupted step;
  draft_ = target_.parent_path() / fmt::format(".effarchive-{:08x}.part", std::random_device()());
  descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
  if (descriptor_ < 0) Fail();
  removal_.emplace([this](bool) {
    if (!draft_.empty()) unlink(draft_.c_str());
  });
  if (is_replacing) fchmod(descriptor_, replaced.st_mode & ACCESSPERMS);
}

void Output::Flush(std::string_view more) {
  std::optional<Stall> stall;
  if (draft_.empty()) stall.emplace();
  for (std::string_view rest : {std::string_view(buffer_), more}) {
    while (!rest.empty()) {
      const ssize_t written = write(descriptor_, rest.data(), rest.size());
      if (written < 0 && errno != EINTR) Fail();
      if (written > 0) rest.remove_prefix(written);
    }
  }
  buffer_.clear();
}

void Output::Commit() {
  Flush();
  if (file_.empty()) return;
  // Or a crash of the machine could leave the name to a file that lacks its bytes.
  if (!draft_.empty() && fdatasync(descriptor_) != 0) Fail();
  // A network file system may report a full quota only now.
  if (close(std::exchange(descriptor_, -1)) != 0) Fail();
  if (draft_.empty()) return;
  const Uninterrupted step;
  EndIfInterrupted();  // The same signal may have cut an input short.
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) Fail();
  draft_.clear();
}

bool Output::IsTerminal() const { return isatty(descriptor_) != 0; }

void Output::Fail() const {
  const int cause = errno;
  throw Error(fmt::format("cannot write {}: {}", file_.empty() ? "to standard output" : file_.native(),
                          std::generic_category().message(cause)),
              cause == ENOENT ? "create its folder first" : "");
}

void WriteFile(const fs::path& file, std::string_view bytes) {
  Output output(file);
  output.Write(bytes);
  output.Commit();
}

void MakeFolder(const std::filesystem::path& folder) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) throw Error(fmt::format("cannot make the folder {}: {}", folder.native(), failure.message()));
}

std::string SafeFileName(std::string_view name) {
  constexpr std::size_t kLongestName = 200;
  std::string safe;
  for (const char byte : name) {
    const bool is_plain =
        IsLetter(byte) || IsDigit(byte) || byte == '_' || (!safe.empty() && (byte == '-' || byte == '.'));
    safe += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return safe.size() <= kLongestName ? safe : fmt::format("{:.{}}%{:x}", safe, kLongestName, Hash(name));
}

}  // namespace effarchive
