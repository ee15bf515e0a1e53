#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/slurm/sacct/layout.h"
#include "parsers/text/packed_row.h"

namespace effarchive::sacct {

// Splits the commonest rows that are not plain into just the cells that RowSplitter gives, several times as fast:
//
//   7,"cpu=4,mem=8G","cn[1,3]"     quoted, as spreadsheets save it
//   7,cpu=4,mem=8G,cn[1,3]         with commas in its lists, as `sacct --delimiter=,` prints it
//      7 cpu=4,mem=8G  cn[1,3]     in a table
class QuickRow {
 public:
  explicit QuickRow(const Layout& layout);

  // False for any other line, and for one whose id does not start with a digit. Needs kPiecePadding.
  bool Split(std::string_view line);
  // They last until the next call.
  PackedCells cells() const { return {text_, starts_.data()}; }

 private:
  bool SplitDelimited(std::string_view line);
  bool Unquote(PackedCells pieces, std::size_t quotes);
  bool SplitTable(std::string_view line);
  void MakeRoomToCopy(std::size_t size);
  void Copy(std::size_t column, std::string_view cell);

  const Layout& layout_;
  const char* text_ = nullptr;
  std::vector<std::uint32_t> piece_starts_, starts_;
  std::string copy_;
};

}  // namespace effarchive::sacct
