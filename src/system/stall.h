// Tells when the process is kept waiting by whoever reads its output, such as a pager.
#pragma once

#include <functional>
#include <thread>

namespace effarchive {

// Lives for as long as a call that may wait for the reader.
class Stall {
 public:
  Stall();
  ~Stall();
  Stall(const Stall&) = delete;
  Stall& operator=(const Stall&) = delete;
};

// Calls `act` once, on a thread of its own, when the stalls add up to a fifth of a second.
class StallWatch {
 public:
  explicit StallWatch(std::function<void()> act);

 private:
  std::jthread thread_;
};

}  // namespace effarchive
