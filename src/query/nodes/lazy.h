#pragma once

#include <mutex>
#include <optional>

namespace effarchive {

// A value that the first thread to ask for it works out, while the others wait.
template <class Value>
class Lazy {
 public:
  const Value& Get(const auto& make) const {
    std::call_once(once_, [&] { value_.emplace(make()); });
    return *value_;  // NOLINT(bugprone-unchecked-optional-access)
  }

 private:
  mutable std::once_flag once_;
  mutable std::optional<Value> value_;
};

}  // namespace effarchive
