#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "parsers/slurm/sacct_align.h"
#include "parsers/slurm/sacct_layout.h"

namespace effarchive::sacct {

// Splits rows into one cell for each column. For one thread.
class RowSplitter {
 public:
  using Outcome = Aligner::Outcome;

  explicit RowSplitter(const Layout& layout);

  // Any row, of one line or of several.
  Outcome Split(std::string_view row);

  // Whether the line is a row by itself, with something like an id.
  bool IsWholeRow(std::string_view line);
  // Whether the text stops in free text, where a line break may have cut it.
  bool MayContinue(std::string_view text);

  // Those of the last row. They last until the next call.
  const Cells& cells() const { return cells_; }

 private:
  Outcome SplitDelimited(std::string_view row);
  Outcome SplitTable(std::string_view row);
  bool SplitByWidths(std::string_view row);

  const Layout& layout_;
  Aligner aligner_;
  Cells cells_, pieces_;
  std::string unquoted_;
};

}  // namespace effarchive::sacct
