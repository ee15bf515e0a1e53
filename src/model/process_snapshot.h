// What `ps` or `top` showed at one moment.
#pragma once

#include <string>
#include <vector>

#include "base/number.h"

namespace effarchive {

// A process, or one of its threads. Arguments can hold secrets, so only the program's name is kept.
struct ProcessRow {
  Number process, parent, thread;  // `thread` is known where a row is one, and `process` then may not be.
  std::string user, program;
  char state = 0;  // R, S, D, T or Z; 0 if it is not shown.
  Real cpu_percent, cpu_s;
  Number resident_bytes, thread_count;
  bool has_threads = false, is_of_kernel = false;
  std::string memory_mark;  // Its cells on memory, which the threads of one process have alike.
};

struct ProcessSnapshot {
  std::int64_t line = 0;  // Of its header.
  bool is_of_top = false, shows_threads = false;
  int frames = 1;  // `rows` are those of the last. The use in top's first frame covers only a moment.
  std::vector<ProcessRow> rows;
  std::int64_t unread_lines = 0;
};

}  // namespace effarchive
