#include "archive/store/lock_wait.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "archive/store/writer_note.h"

namespace effarchive {

bool LockWait::Pause(int attempts_made) {
  constexpr std::chrono::seconds kSilence(2);
  constexpr int kLongestPauseMs = 100;
  const auto now = std::chrono::steady_clock::now();
  if (attempts_made == 0) since_ = now;
  has_given_up_ |= now - since_ >= patience_;
  if (has_given_up_) return false;
  if (now - since_ >= kSilence && notify_ && !std::exchange(has_notified_, true)) {
    notify_(fmt::format("{}; waiting up to {} s", Obstacle(), patience_.count()));
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(std::min(attempts_made + 1, kLongestPauseMs)));
  return true;
}

Error LockWait::Failure() const {
  return Error(Obstacle(), "try again when that has finished, or wait longer with --wait SECONDS");
}

std::string LockWait::Obstacle() const {
  if (is_writer_) return fmt::format("{} is in use: another process is reading it", file_.string());
  const std::string writer = WriterNote::Read(file_);
  return fmt::format("{} is in use: it is being written by {}", file_.string(),
                     writer.empty() ? "another process" : writer);
}

}  // namespace effarchive
