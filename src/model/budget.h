#pragma once

#include <cstdint>
#include <string>

namespace effarchive {

// An account's award of one resource for one period.
struct Budget {
  enum class Resource : std::uint8_t { kCores, kGpus };

  std::string account;
  Resource resource = Resource::kCores;
  double hours = 0;
  std::int64_t start = 0, end = 0;  // Wall time: the midnights before its first day and after its last.
  std::string contact;

  friend bool operator==(const Budget&, const Budget&) = default;
};

}  // namespace effarchive
