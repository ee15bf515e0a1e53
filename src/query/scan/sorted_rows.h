// Puts rows in order, and keeps only as many as are wanted.
#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "result/table.h"

namespace effarchive {

// Several cells as bytes that sort as the cells should, by the first and then by the next.
class SortKey {
 public:
  // Unknown comes last either way.
  SortKey& Add(const Cell& cell, bool descends = false);
  // For the cells that settle ties. Unknown comes first.
  SortKey& AddNames(std::span<const Cell> cells);

  friend auto operator<=>(const SortKey&, const SortKey&) = default;

 private:
  std::string bytes_;
};

// Any thread may add rows. No two may have the same key, so that the order in which they come does not matter.
class SortedRows {
 public:
  explicit SortedRows(std::size_t top) : top_(top) {}

  // `make_row` is called only for a row that may be among the first.
  void Add(SortKey key, const std::function<Row()>& make_row);
  // In order, and once.
  void Drain(const std::function<void(Row&)>& take);

 private:
  void Trim();

  std::size_t top_;
  std::mutex mutex_;
  std::vector<std::pair<SortKey, Row>> rows_;
  std::optional<SortKey> last_wanted_;
};

}  // namespace effarchive
