#pragma once

#include <fmt/format.h>

#include <cstdint>

#include "archive/store/errors.h"

namespace effarchive {

// Raise it with the first change after a release to anything that is stored. tests/archive/format_test.cpp tells when.
inline constexpr int kFormatVersion = 3;

inline constexpr int kPageSize = 16384;  // SQLite's, in every version.

inline void CheckFormatVersion(std::int64_t version) {
  if (version <= kFormatVersion) return;
  throw NewerError(
      fmt::format("it has format version {}, and this one reads up to version {}", version, kFormatVersion));
}

}  // namespace effarchive
