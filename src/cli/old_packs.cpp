#include "cli/old_packs.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "base/error.h"
#include "base/strings.h"

namespace effarchive {
namespace {

namespace fs = std::filesystem;

struct FileEnds {
  std::string head, tail;
};

// Empty for a link, or for anything but a file.
FileEnds EndsOf(const fs::path& file) {
  constexpr std::uintmax_t kEndSize = 512;
  if (!fs::is_regular_file(fs::symlink_status(file))) return {};
  const auto size = static_cast<std::streamsize>(std::min(kEndSize, fs::file_size(file)));
  FileEnds ends{std::string(size, '\0'), std::string(size, '\0')};
  std::ifstream(file, std::ios::binary)
      .read(ends.head.data(), size)
      .seekg(-size, std::ios::end)
      .read(ends.tail.data(), size);
  return ends;
}

bool IsOwnPage(const fs::path& file) {
  const auto [head, tail] = EndsOf(file);
  return head.starts_with("<!doctype html>\n<html lang=\"en\">\n") &&
         Contains(head, "\n<title>Allocation review of ") && tail.ends_with("</script>\n</body>\n</html>\n");
}

// libxlsxwriter's first zip header, with no flags and the date 1980-01-01. A spreadsheet that saves the file writes
// another.
bool IsOwnWorkbook(const fs::path& file) {
  using namespace std::string_view_literals;
  const auto [head, tail] = EndsOf(file);
  return head.starts_with("PK\3\4\x14\0\0\0\x08\0\0\0\x21\0"sv) && head.find("[Content_Types].xml") == 30 &&
         Contains(tail, "docProps/");
}

}  // namespace

OldPacks FindOldPacks(const fs::path& folder, const std::set<fs::path>& fresh) {
  OldPacks packs;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (fresh.contains(entry.path())) continue;
    const fs::path page = entry.path() / kReviewPage, workbook = entry.path() / kReviewWorkbook;
    const bool has_page = fs::exists(page, absent);
    const bool is_own_page = has_page && !entry.is_symlink() && IsOwnPage(page);
    if (has_page) (is_own_page ? packs.own : packs.foreign).push_back(page);
    // A workbook does not show whose it is, so it counts only beside its page.
    if (fs::exists(workbook, absent))
      (is_own_page && IsOwnWorkbook(workbook) ? packs.own : packs.foreign).push_back(workbook);
  }
  std::ranges::sort(packs.foreign);
  return packs;
}

void RemovePackFiles(const std::vector<fs::path>& files) {
  for (const fs::path& file : files) {
    std::error_code failure;
    fs::remove(file, failure);
    if (failure)
      throw Error(fmt::format("cannot remove {}, of an earlier review: {}", file.native(), failure.message()));
    fs::remove(file.parent_path(), failure);  // Only if it is empty.
  }
}

}  // namespace effarchive
