#pragma once

#include <string_view>
#include <vector>

#include "parsers/joblog/layout.h"
#include "parsers/slurm/sacct/layout.h"
#include "parsers/text/cells.h"

namespace effarchive {

// The tables of a usage footer. Each is the output of a sacct command, and those that list the same steps are read as
// one wide table.
class FooterTables {
 public:
  explicit FooterTables(Log& log) : log_(log) {}

  // Removes the table at the front of `text`, if there is one.
  void Take(std::string_view& text);
  // The records of all tables.
  std::vector<Record> Finish();

 private:
  struct Row {
    std::string_view line;
    Cells cells;
  };
  struct Table {
    sacct::Layout layout;
    std::vector<Row> rows;
  };

  std::vector<Row> TakeRows(std::string_view& text, const sacct::Layout& layout);

  Log& log_;
  std::vector<Table> tables_;
};

}  // namespace effarchive
