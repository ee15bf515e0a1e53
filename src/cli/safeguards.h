// What keeps a command's output from harming an archive or its inputs, or from holding up its writers.
#pragma once

#include <filesystem>

#include "archive/store/archive.h"
#include "system/protection.h"

namespace effarchive {

// Covers every archive and its journal; the one that is `named` even if it is too damaged to be told for one.
Protection ProtectArchives(const std::filesystem::path& named);
// Covers the files that the archive's ledger lists, unless they have been replaced since.
Protection ProtectIngestedFiles(const Archive& archive);

// For a StallWatch.
void LetWritersIn(Archive& archive);

}  // namespace effarchive
