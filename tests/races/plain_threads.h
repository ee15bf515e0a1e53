// What the project uses of oneTBB, on plain threads, for ThreadSanitizer.
//
// Debian's oneTBB is not instrumented, so the sanitizer cannot see it hand work from one thread to another, and takes
// each handover for a race. This orders what oneTBB promises to order, in ways that the sanitizer sees. It shares out
// work in turns and not on demand, so a race shows even where one thread would have been quick enough to do it all.
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <mutex>
#include <vector>

namespace tbb {

namespace info {
inline int default_concurrency() { return 4; }
}  // namespace info

inline thread_local int arena_threads = info::default_concurrency();

struct task_arena {
  int threads;
  explicit task_arena(int count) : threads(count) {}
  auto execute(const auto& work) const {
    const auto in_arena = [&] { return arena_threads = threads, work(); };
    return std::async(std::launch::async, in_arena).get();
  }
};

namespace this_task_arena {
inline int max_concurrency() { return arena_threads; }
auto isolate(const auto& work) { return work(); }
}  // namespace this_task_arena

struct global_control {
  enum parameter { max_allowed_parallelism };
  global_control(parameter /*what*/, std::size_t /*value*/) {}
};
struct task_group_context {
  enum kind_type { isolated };
  explicit task_group_context(kind_type /*kind*/) {}
};
struct simple_partitioner {};

// Waits for all of them, and then throws what the first threw.
void OnThreads(std::size_t count, const auto& work) {
  std::vector<std::future<void>> threads;
  for (std::size_t i = 0; i < count; ++i) {
    threads.push_back(std::async(std::launch::async, [&, i, inherited = arena_threads] {
      arena_threads = inherited;
      work(i);
    }));
  }
  for (std::future<void>& thread : threads) thread.get();
}

void parallel_for(std::size_t first, std::size_t end, const auto& work, const auto&... /*how*/) {
  const std::size_t threads = std::min<std::size_t>(arena_threads, end - first);
  OnThreads(threads, [&](std::size_t thread) {
    for (std::size_t i = first + thread; i < end; i += threads) work(i);
  });
}

struct flow_control {
  bool is_stopped = false;
  void stop() { is_stopped = true; }
};
enum class filter_mode { parallel, serial_in_order };

// Only the two pipelines of base/parallel.h: one parallel stage, alone or between two serial ones that pass an index.
struct filter {
  std::function<void(flow_control&)> only;
  std::function<std::size_t(flow_control&)> first;
  std::function<std::size_t(std::size_t)> middle;
  std::function<void(std::size_t)> last;

  filter operator&(const filter& next) const { return {only, first, middle ? middle : next.middle, next.last}; }
};

template <class In, class Out>
filter make_filter(filter_mode /*mode*/, const auto& stage) {
  filter made;
  std::get<2 * !std::is_void_v<In> + (std::is_void_v<In> != std::is_void_v<Out>)>(
      std::tie(made.only, made.first, made.middle, made.last)) = stage;
  return made;
}

// Lets numbered items through one at a time, in order, until it is closed.
class Turnstile {
 public:
  bool Pass(std::size_t number, const auto& work) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return next_ == number || is_closed_; });
    if (is_closed_) return false;
    is_closed_ = !work();
    ++next_;
    changed_.notify_all();
    return !is_closed_;
  }
  void Close() {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t next_ = 0;
  bool is_closed_ = false;
};

inline void parallel_pipeline(std::size_t tokens, const filter& stages, task_group_context& /*context*/) {
  const std::size_t threads = std::min<std::size_t>(arena_threads, tokens);
  Turnstile entry, exit;
  const auto run_item = [&](std::size_t number) {
    flow_control flow;
    if (stages.only) return stages.only(flow), !flow.is_stopped;
    std::size_t item = 0;
    if (!entry.Pass(number, [&] { return item = stages.first(flow), !flow.is_stopped; })) return false;
    item = stages.middle(item);
    return exit.Pass(number, [&] { return stages.last(item), true; });
  };
  OnThreads(threads, [&](std::size_t thread) {
    try {
      for (std::size_t number = thread; run_item(number);) number += threads;
    } catch (...) {
      entry.Close();
      exit.Close();
      throw;
    }
  });
}

using collaborative_once_flag = std::once_flag;
void collaborative_call_once(std::once_flag& flag, const auto& work) { std::call_once(flag, work); }

template <class T>
class enumerable_thread_specific {
 public:
  template <class Seed = T>
  explicit enumerable_thread_specific(Seed seed = {}) {
    make_ = [seed] {
      if constexpr (std::is_invocable_v<Seed>) {
        return seed();
      } else {
        return T(seed);
      }
    };
  }

  // It locks only at a thread's first call, since every lock can hide a race.
  T& local() {
    thread_local std::map<std::size_t, T*> own;
    if (T* made = own[serial_]) return *made;
    std::list<T> one;
    own[serial_] = &one.emplace_back(Maker{make_});
    const std::lock_guard lock(mutex_);
    all_.splice(all_.end(), one);
    return all_.back();
  }
  auto begin() { return all_.begin(); }
  auto end() { return all_.end(); }
  bool empty() const { return all_.empty(); }
  void clear() { all_.clear(); }

 private:
  // Builds a T in place, as one that cannot be moved needs.
  struct Maker {
    const std::function<T()>& make;
    operator T() const { return make(); }
  };

  static inline std::atomic<std::size_t> instances_;
  const std::size_t serial_ = instances_.fetch_add(1, std::memory_order_relaxed);
  std::function<T()> make_;
  std::mutex mutex_;
  std::list<T> all_;
};

}  // namespace tbb
