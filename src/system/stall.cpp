#include "system/stall.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace effarchive {
namespace {

std::atomic<int> stalled_calls = 0;

// False if it was told to stop first.
bool AwaitLongStall(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kBetweenLooks(20), kLongStall(200);
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any alarm;
  for (std::chrono::milliseconds stalled(0); stalled < kLongStall;) {
    if (alarm.wait_for(lock, stop, kBetweenLooks, [&] { return stop.stop_requested(); })) return false;
    if (stalled_calls > 0) stalled += kBetweenLooks;
  }
  return true;
}

}  // namespace

Stall::Stall() { ++stalled_calls; }
Stall::~Stall() { --stalled_calls; }

StallWatch::StallWatch(std::function<void()> act)
    : thread_([act = std::move(act)](const std::stop_token& stop) {
        if (AwaitLongStall(stop)) act();
      }) {}

}  // namespace effarchive
