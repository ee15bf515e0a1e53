// Reads the rows of an archive from its bytes, where SQLite no longer can. The layout is that of "Database File Format"
// in SQLite's manual. Nothing here is trusted: checksums decide.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace effarchive {

// A row of either table.
struct RawRow {
  // How sure it is that the row has not been replaced, the surest first.
  enum class Standing : std::uint8_t {
    kInTree,     // Its table's root leads to it.
    kOrphan,     // Its page lists it and is not free.
    kMaybeFree,  // The same, but a part of the list of free pages is lost.
    kUnlisted,   // It lies in a page of its table, whose list of rows lacks it or is lost.
    kLoose,      // Its bytes look like a row.
  };

  std::int64_t id = 0;
  Standing standing = Standing::kLoose;
  std::size_t page = 0, offset = 0;  // Where its payload starts.
  std::size_t header_size = 0, bytes_size = 0;
  std::optional<std::size_t> label_size;  // None in a manifest, or in a block of format 1 or 2.

  std::size_t PayloadSize() const { return header_size + bytes_size + label_size.value_or(0); }
};

// For one thread. Closing the file drops any lock that this process has on it.
class RawPages {
 public:
  explicit RawPages(const std::filesystem::path& file);

  // Every row that any page holds, the surest first.
  std::vector<RawRow> FindRows();
  // The row's bytes and then its label; shorter if the file ends first.
  std::string Read(const RawRow& row);

 private:
  // Pages count from 1. One that cannot be read is zeros.
  std::string ReadPage(std::size_t number);
  std::set<std::size_t> PagesInTrees();
  std::set<std::size_t> FreePages();
  bool HasLostFreePages();

  std::ifstream file_;
  std::size_t page_count_;
};

}  // namespace effarchive
