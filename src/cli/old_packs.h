// The packs that earlier reviews have left in a folder.
#pragma once

#include <filesystem>
#include <set>
#include <vector>

namespace effarchive {

inline constexpr const char *kReviewWorkbook = "review.xlsx", *kReviewPage = "review.html";

struct OldPacks {
  std::vector<std::filesystem::path> own;      // Files that this program wrote, to judge by their content.
  std::vector<std::filesystem::path> foreign;  // Others of the same names, and those that lie behind a link.
};

// In the subfolders of `folder` that are not among `fresh`.
OldPacks FindOldPacks(const std::filesystem::path& folder, const std::set<std::filesystem::path>& fresh);

// With the folders that are then empty. Throws an Error.
void RemovePackFiles(const std::vector<std::filesystem::path>& files);

}  // namespace effarchive
