// The packs that earlier reviews have left in a folder.
#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "archive/store/archive.h"

namespace effarchive {

inline constexpr const char *kReviewWorkbook = "review.xlsx", *kReviewPage = "review.html";

struct OldPacks {
  std::int64_t files_kept = 0, files_removed = 0;
  // Files that would have been removed, but that a review did not write as they are, or that lie behind a link.
  std::vector<std::filesystem::path> foreign;
};

// Looks at the subfolders of `folder` that are not among `fresh`. A script may gather packs there over several calls,
// so a pack is removed only if all names are to be hidden, or if someone has been forgotten since it was written.
OldPacks RemoveOldPacks(const std::filesystem::path& folder, const std::set<std::filesystem::path>& fresh,
                        const Archive& archive, bool hides_all_names);

}  // namespace effarchive
