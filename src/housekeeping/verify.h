#pragma once

#include <string>
#include <vector>

#include "archive/store/archive.h"

namespace effarchive {

// Checks the file's structure and every checksum, and derives every job afresh to compare it with the stored one.
// Returns what is damaged.
std::vector<std::string> Verify(const Archive& archive);

}  // namespace effarchive
