#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/slurm/sacct/align.h"
#include "parsers/slurm/sacct/layout.h"

namespace effarchive::sacct {

inline constexpr int kMaxLinesInRow = 200;

// Splits rows into one cell for each column. For one thread.
class RowSplitter {
 public:
  using Outcome = Aligner::Outcome;
  using RowTest = std::function<bool(std::string_view row)>;

  explicit RowSplitter(const Layout& layout);

  // Any row, of one line or of several.
  Outcome Split(std::string_view row);

  // Whether the line is a row by itself, with something like an id.
  bool IsWholeRow(std::string_view line);
  bool LeavesQuoteOpen(std::string_view line) const;
  // Free text may hold line breaks. Removes from `text` the further lines with which `first_line` makes a row that
  // `is_read`, if there are such. A line that is a row by itself never continues another.
  bool TakeContinuedRow(std::string_view first_line, std::string_view& text, const RowTest& is_read);

  // Of the last row. Any words can be fitted to a table's columns if these may stay empty.
  bool FillsWhatEveryRowDoes() const;
  // Those of the last row. They last until the next call.
  const Cells& cells() const { return cells_; }

 private:
  using StopTest = std::function<bool(std::string_view line, std::string_view rest)>;
  bool JoinLines(std::string_view first_line, std::string_view& text, const RowTest& is_read, const StopTest& stops);
  // Whether the text stops in free text, where a line break may have cut it.
  bool MayContinue(std::string_view text);
  Outcome SplitDelimited(std::string_view row);
  Outcome SplitTable(std::string_view row);
  bool SplitByWidths(std::string_view row);

  const Layout& layout_;
  Aligner aligner_;
  Cells cells_, pieces_;
  std::string unquoted_;
};

}  // namespace effarchive::sacct
