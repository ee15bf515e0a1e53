// Uniting archives. Jobs are a pure function of records, so the result is that of one ingest of all their inputs.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "archive/store/archive.h"

namespace effarchive {

// Adds the sources to the target's transaction, on which the caller runs ForgetAgain. Damage in a source throws an
// Error. Returns the sources that have forgotten jobs which the target already held, and keeps.
std::vector<const Archive*> Merge(Archive& target, std::span<const Archive* const> sources);

// The same for one source, but passes over what is damaged. Returns what was lost, after the `losses` that are known.
std::vector<std::string> Salvage(Archive& target, const Archive& source, std::vector<std::string> losses = {});

}  // namespace effarchive
