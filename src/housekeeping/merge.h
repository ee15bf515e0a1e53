// Uniting archives. Jobs are a pure function of records, so the result is that of one ingest of all their inputs.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "archive/store/archive.h"

namespace effarchive {

struct Merged {
  std::unique_ptr<Archive> archive;  // Committed.
  std::int64_t jobs_before = 0;
};

// Makes the target if it is absent, by default in the zone of the first source. Damage in a source throws an Error.
Merged Merge(ArchiveOptions options, std::span<const std::string> source_files);

// Adds a source to the target's transaction, passing over what is damaged. Returns what that was.
std::vector<std::string> MergeWhatIsSound(Archive& target, const Archive& source);

}  // namespace effarchive
