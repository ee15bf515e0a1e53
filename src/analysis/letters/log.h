// The record of who was told what, and when.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/zone.h"
#include "query/filter/window.h"
#include "result/table.h"

namespace effarchive {

// One workload that one letter spoke of.
struct LoggedWorkload {
  std::int64_t day = 0;  // On which it was drafted, on a wall clock.
  std::string user, workload;
  Window period;
  std::int64_t jobs = 0;
  double held_hours = 0, wasted_hours = 0;  // Of the jobs that could be judged.
  std::string findings, to, copy_to;
};

struct LetterLog {
  LetterLog() = default;
  // A row that cannot be read is an Error, since it may be what holds back a letter.
  LetterLog(Table saved, Zone zone);

  void Add(const LoggedWorkload& entry, Zone zone);

  std::vector<LoggedWorkload> entries;
  Table sheet;  // All as text, with any columns that staff have added.
};

}  // namespace effarchive
