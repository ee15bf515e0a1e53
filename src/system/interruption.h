// SIGINT, SIGTERM, SIGHUP and SIGPIPE end the process, but first all that is unfinished is undone. A signal that was
// ignored at the start, as under nohup, stays ignored.
#pragma once

#include <functional>
#include <mutex>

namespace effarchive {

// Whether such a signal has come. Long calls that hold what a Cleanup needs should then give up.
bool IsInterrupted();
// If one has come, runs every Cleanup and ends the process by that signal.
void EndIfInterrupted();

// While it lives a signal waits, so that making a file and its Cleanup, or publishing it, is one step.
class Uninterrupted {
 public:
  Uninterrupted();

 private:
  std::unique_lock<std::recursive_mutex> lock_;
};

// Calls `undo` once: on destruction, or on any thread when a signal ends the process, the latest Cleanup first.
// In that case other threads are still at work, and `is_ending` is true.
class Cleanup {
 public:
  using Undo = std::function<void(bool is_ending)>;

  explicit Cleanup(Undo undo);
  ~Cleanup();
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;

 private:
  Undo undo_;
};

}  // namespace effarchive
