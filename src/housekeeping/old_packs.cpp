#include "housekeeping/old_packs.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "archive/forgotten.h"
#include "base/error.h"
#include "base/strings.h"

namespace effarchive {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr std::string_view kMarkOfPage = "\n<title>Allocation review of ";
// libxlsxwriter's zip header, with no flags and the date 1980-01-01. A spreadsheet that saves the file writes another.
constexpr std::string_view kMarkOfWorkbook = "PK\3\4\x14\0\0\0\x08\0\0\0\x21\0"sv;

bool HasMark(const fs::path& file, std::string_view mark) {
  if (std::error_code absent; !fs::is_regular_file(fs::symlink_status(file, absent))) return false;
  std::string head(512, '\0');
  std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head));
  return Contains(head, mark);
}

fs::file_time_type WhenSomeoneWasLastForgotten(const Archive& archive) {
  std::chrono::nanoseconds last{};
  for (const Exclusion& exclusion : ReadExclusions(archive)) {
    if (exclusion.Subject() <= Exclusion::kAccount) last = std::max(last, std::chrono::nanoseconds(exclusion.made_ns));
  }
  return last.count() == 0 ? fs::file_time_type::min()
                           : std::chrono::file_clock::from_sys(std::chrono::sys_seconds() + last);
}

void RemoveWithEmptyFolder(const fs::path& file) {
  std::error_code failure;
  fs::remove(file, failure);
  if (failure) throw Error(fmt::format("cannot remove {}, of an earlier review: {}", file.native(), failure.message()));
  fs::remove(file.parent_path(), failure);
}

}  // namespace

OldPacks RemoveOldPacks(const fs::path& folder, const std::set<fs::path>& fresh, const Archive& archive,
                        bool hides_all_names) {
  const fs::file_time_type limit = hides_all_names ? fs::file_time_type::max() : WhenSomeoneWasLastForgotten(archive);
  OldPacks packs;
  std::error_code absent;
  const auto see_to = [&](const fs::path& file, bool is_own) {
    if (!fs::exists(file, absent)) return;
    if (fs::last_write_time(file) > limit) {
      packs.files_kept += is_own;
    } else if (is_own) {
      RemoveWithEmptyFolder(file);
      ++packs.files_removed;
    } else {
      packs.foreign.push_back(file);
    }
  };
  for (const fs::path& pack : std::set<fs::path>(fs::directory_iterator(folder, absent), {})) {
    if (fresh.contains(pack)) continue;
    const bool is_own = !fs::is_symlink(pack) && HasMark(pack / kReviewPage, kMarkOfPage);
    see_to(pack / kReviewPage, is_own);
    // A workbook does not show whose it is, so it counts only beside its page.
    see_to(pack / kReviewWorkbook, is_own && HasMark(pack / kReviewWorkbook, kMarkOfWorkbook));
  }
  return packs;
}

}  // namespace effarchive
