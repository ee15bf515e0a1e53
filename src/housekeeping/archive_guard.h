#pragma once

#include <filesystem>

namespace effarchive {

// From now on, no output lands on an archive or its journal; not on the one that is `named` even if it is too damaged
// to be told for one. Nor does one replace a file that the named archive's ledger lists.
void ProtectArchivesAndInputs(const std::filesystem::path& named);

}  // namespace effarchive
