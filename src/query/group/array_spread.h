#pragma once

#include <cstdint>
#include <vector>

#include "model/job.h"
#include "result/table.h"

namespace effarchive {

// How an array's tasks differ. Run times and peaks are those of whole tasks that ran and have ended.
class ArraySpread {
 public:
  void Add(const Job& task);
  ArraySpread& operator+=(const ArraySpread& other);
  static FieldSet Fields();

  // Makes room for these on a terminal, at the expense of the headings that are there.
  static void AppendHeadings(std::vector<Heading>& headings);
  void AppendCells(Row& row);

 private:
  std::int64_t tasks_ = 0, failed_tasks_ = 0;
  std::vector<std::int64_t> elapsed_s_, peak_bytes_;
};

}  // namespace effarchive
