#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "archive/codec/bytes.h"

namespace effarchive {

// Collects damage where other commands would stop at the first. Several threads may use it.
class DamageLog {
 public:
  // Whether the step met none.
  bool Try(const std::function<void()>& step) {
    try {
      step();
      return true;
    } catch (const DamageError& damage) {
      const std::lock_guard lock(mutex_);
      found_.insert(damage.damage());
      return false;
    }
  }

  std::vector<std::string> Sorted() const { return {found_.begin(), found_.end()}; }

 private:
  std::mutex mutex_;
  std::set<std::string> found_;
};

}  // namespace effarchive
