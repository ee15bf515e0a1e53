#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>

#include "base/error.h"

namespace effarchive {

// Waits for other processes' locks on an archive, and knows whom it waits for.
class LockWait {
 public:
  using Notify = std::function<void(const std::string& message)>;

  LockWait(std::filesystem::path file, std::chrono::seconds patience, Notify notify)
      : file_(std::move(file)), patience_(patience), notify_(std::move(notify)) {}

  // From now on only readers can be in the way.
  void BecomeWriter() { is_writer_ = true; }

  // Sleeps before another attempt at a lock. False once patience has run out, and ever after.
  bool Pause(int attempts_made);
  bool has_given_up() const { return has_given_up_; }
  Error Failure() const;

 private:
  std::string Obstacle() const;

  std::filesystem::path file_;
  std::chrono::seconds patience_;
  Notify notify_;
  std::chrono::steady_clock::time_point since_;
  bool is_writer_ = false, has_notified_ = false, has_given_up_ = false;
};

}  // namespace effarchive
