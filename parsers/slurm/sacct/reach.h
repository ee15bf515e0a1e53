#pragma once

#include <string_view>

#include "parsers/slurm/sacct/row.h"

namespace effarchive::sacct {

// Tells a dump's lines from whatever else its file holds: see Splitter. For one thread.
class DumpReach {
 public:
  explicit DumpReach(const Layout& layout);

  std::size_t MeasureOwn(std::string_view text);
  bool Resumes(std::string_view line);
  // Whether the text below a header has rows, sound or not, or nothing at all.
  bool FitsBelowHeader(std::string_view text);
  // Whether a piece can start with this line.
  bool StartsRow(std::string_view line, bool must_be_of_job);

 private:
  bool HasIdInPlace(std::string_view line) const;
  std::size_t MeasurePlainRows(std::string_view text) const;
  bool IsBareNumber(std::string_view line) const;
  bool HasItsCells(std::string_view line) const;
  bool IsRowOfTable(std::string_view line);
  bool IsOwn(std::string_view line);

  const Layout& layout_;
  const std::size_t id_position_;
  std::size_t id_offset_ = 0, row_size_ = 0;  // In a table.
  RowSplitter splitter_;
};

}  // namespace effarchive::sacct
