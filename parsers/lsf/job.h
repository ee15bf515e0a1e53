// What LSF's accounting file and its job report say alike.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/record.h"

namespace effarchive {

// The state of a job that exited, by the number of its reason or by its name without `TERM_`.
State StateOfLsfExit(Number reason);
State StateOfLsfExit(std::string_view reason);

// Adds up the hosts of a job, which come once for each slot or as `16*host`.
class LsfHosts {
 public:
  void Add(std::string_view host);
  // Gives the record its CPUs, nodes and node list if there were any hosts, and starts anew.
  void MoveTo(Record& record, TextPool& texts);

 private:
  std::vector<std::string_view> names_;
  Number slots_;
  std::string list_;
};

}  // namespace effarchive
