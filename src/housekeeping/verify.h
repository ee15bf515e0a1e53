#pragma once

#include <optional>
#include <string>
#include <vector>

#include "archive/store/archive.h"

namespace effarchive {

struct Verified {
  std::vector<std::string> damages;
  std::int64_t jobs = 0;
};

// Checks the file's structure and every checksum, and derives every job afresh to compare it with the stored one.
Verified Verify(const ArchiveOptions& options);

struct Salvaged {
  std::int64_t jobs = 0;
  Number jobs_before;  // Unknown without the manifest.
  std::vector<std::string> doubts, losses;
};

// Copies all that is sound into a new archive. Nothing, and no archive is made, if none of it can be read.
std::optional<Salvaged> Salvage(const ArchiveOptions& options, const Verified& verified,
                                const std::filesystem::path& new_file);

}  // namespace effarchive
