// Work on several threads. Each function either does all its work or throws what the work threw.
//
// TBB's own loops do not promise that: inside a loop that has failed elsewhere, they return with part of their work
// done and no sign of it. A context that is isolated from the outer loop's prevents that.
#pragma once

#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace effarchive {

inline std::size_t ThreadCount() { return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()); }

// For pieces of work that may be small.
void ForEachIndexInParallel(std::size_t count, const auto& work) {
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_for(std::size_t{0}, count, work, context);
}

// Each item is a task of its own.
void ForEachInParallel(auto&& items, const auto& work) {
  std::vector<decltype(&*std::begin(items))> pointers;
  pointers.reserve(std::size(items));
  for (auto& item : items) pointers.push_back(&item);
  const auto work_on = [&](std::size_t i) { work(*pointers[i]); };
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_for(std::size_t{0}, pointers.size(), work_on, tbb::simple_partitioner(), context);
}

// The same, but the items that take too much memory to be worked on side by side come last, one at a time.
template <class Item>
void ForEachInParallelUnlessHeavy(std::vector<Item> items, const auto& is_heavy, const auto& work) {
  const auto heavy = std::stable_partition(items.begin(), items.end(), std::not_fn(is_heavy));
  ForEachInParallel(std::span(items.begin(), heavy), work);
  std::for_each(heavy, items.end(), work);
}

inline void RunSideBySide(std::initializer_list<std::function<void()>> tasks) {
  ForEachInParallel(tasks, [](const std::function<void()>& task) { task(); });
}

// Every thread calls `step` again and again, until a call returns false.
void RepeatInParallel(const auto& step) {
  const auto step_or_stop = [&](tbb::flow_control& flow) {
    if (!step()) flow.stop();
  };
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_pipeline(ThreadCount(), tbb::make_filter<void, void>(tbb::filter_mode::parallel, step_or_stop),
                         context);
}

// Calls `make` for the items side by side, and `take` for the results one at a time, in the items' order.
// At most `most_held` results exist at once.
template <class Item>
void MapInOrder(const std::vector<Item>& items, std::size_t most_held, const auto& make, const auto& take) {
  // A pipeline that fails never destroys what waits between its stages, so only indexes travel through it.
  std::vector<std::optional<decltype(make(items.front()))>> held(most_held);
  std::size_t next = 0;
  const auto choose = [&](tbb::flow_control& flow) {
    if (next >= items.size()) flow.stop();
    return next++;
  };
  const auto hold = [&](std::size_t i) {
    held[i % most_held] = make(items[i]);
    return i;
  };
  const auto release = [&](std::size_t i) { take(*std::exchange(held[i % most_held], std::nullopt)); };
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_pipeline(most_held,
                         tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, choose) &
                             tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, hold) &
                             tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, release),
                         context);
}

}  // namespace effarchive
