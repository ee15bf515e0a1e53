#pragma once

#include <cstdint>

namespace effarchive {

// Raise it with the first change after a release to anything that is stored. tests/archive/format_test.cpp tells when.
inline constexpr int kFormatVersion = 3;

inline constexpr int kPageSize = 16384;  // SQLite's, in every version.

// Throws a NewerError for a version above kFormatVersion.
void CheckFormatVersion(std::int64_t version);

}  // namespace effarchive
