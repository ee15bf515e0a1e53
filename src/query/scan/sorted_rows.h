// Puts rows in order in bounded memory: it keeps only as many as are wanted, and sorts the rest through a file.
#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "result/table.h"
#include "system/spill_file.h"

namespace effarchive {

// Several cells as bytes that sort as the cells should, by the first and then by the next.
class SortKey {
 public:
  // Unknown comes last either way.
  SortKey& Add(const Cell& cell, bool descends = false);
  // For the cells that settle ties. Unknown comes first.
  SortKey& AddNames(std::span<const Cell> cells);

  const std::string& bytes() const { return bytes_; }
  friend auto operator<=>(const SortKey&, const SortKey&) = default;

 private:
  std::string bytes_;
};

// Any thread may add rows. The order in which they come does not matter, unless two have the same key.
class SortedRows {
 public:
  SortedRows(std::size_t top, std::size_t work_memory) : top_(top), work_memory_(work_memory) {}

  // False, without a call of `make_row`, if enough rows come before it.
  bool Add(const SortKey& key, const std::function<Row()>& make_row);
  // In order, and once.
  void Drain(const std::function<void(Row&)>& take);

 private:
  using Run = std::vector<SpillFile::Extent>;  // Sorted rows, in pieces that are read one at a time.

  void Trim();
  Run Write(std::vector<std::string> rows);
  void Merge(const std::function<void(std::string_view)>& take);

  std::size_t top_, work_memory_;
  std::mutex mutex_;
  std::vector<std::string> rows_;  // Each is its key, its cells, and the key's size.
  std::size_t bytes_ = 0;
  std::string last_wanted_;
  SpillFile file_{FolderForSpilling(), 0};
  std::vector<Run> runs_;
};

}  // namespace effarchive
