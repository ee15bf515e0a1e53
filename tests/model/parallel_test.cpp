#include "base/parallel.h"

#include <gtest/gtest.h>
#include <tbb/global_control.h>
#include <tbb/task_group.h>

#include <atomic>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <thread>

namespace effarchive {
namespace {

// The tests make threads wait for one another, so they need several even on one core.
void OnThreads(int threads, const std::function<void()>& work) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(work);
}

void WaitUntil(const std::function<bool()>& holds) {
  while (!holds()) std::this_thread::yield();
}

std::vector<int> CountingTo(std::size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

TEST(Parallel, ResultsAreTakenInOrderAndFewAreHeld) {
  const auto token = std::make_shared<int>();
  std::vector<int> taken;
  const auto make = [&](int item) { return std::pair(item, token); };
  const auto take = [&](const auto& result) {
    EXPECT_LE(token.use_count(), 1 + 3);
    taken.push_back(result.first);
  };
  OnThreads(4, [&] { MapInOrder(CountingTo(500), 3, make, take); });
  EXPECT_EQ(taken, CountingTo(500));
}

TEST(Parallel, ResultsThatWaitBehindAFailureAreDestroyed) {
  const auto token = std::make_shared<int>();
  std::atomic<bool> began_third = false;
  const auto make = [&](int item) {
    if (item == 2) began_third = true;
    if (item > 0) return std::shared_ptr<int>(token);
    WaitUntil([&] { return began_third.load(); });
    throw std::runtime_error("damaged");
  };
  const auto take = [](const auto&) { ADD_FAILURE() << "nothing comes before the failure"; };
  EXPECT_THROW(OnThreads(2, [&] { MapInOrder(CountingTo(3), 3, make, take); }), std::runtime_error);
  EXPECT_EQ(token.use_count(), 1);
}

TEST(Parallel, LoopsWithinALoopThatHasFailedStillDoAllTheirWork) {
  std::atomic<bool> has_begun = false;
  std::atomic<int> done = 0, repeats = 0;
  const auto fail = [&] {
    WaitUntil([&] { return has_begun.load(); });
    throw std::runtime_error("damaged");
  };
  const auto go_on = [&] {
    has_begun = true;
    WaitUntil(tbb::is_current_task_group_canceling);
    ForEachIndexInParallel(100, [&](std::size_t) { ++done; });
    ForEachInParallel(CountingTo(100), [&](int) { ++done; });
    MapInOrder(CountingTo(100), 2, std::negate<int>(), [&](int) { ++done; });
    RepeatInParallel([&] { return ++repeats < 100; });
  };
  EXPECT_THROW(OnThreads(2, [&] { RunSideBySide({fail, go_on}); }), std::runtime_error);
  EXPECT_EQ(done, 300);
  EXPECT_GE(repeats, 100);
}

}  // namespace
}  // namespace effarchive
