// Finds the runs that a record may fit among very many: a job from scrontab keeps its id through years of them.
#pragma once

#include <set>
#include <tuple>
#include <vector>

#include "model/record.h"

namespace effarchive {

class RunCalendar {
 public:
  // `run` is any number by which the caller knows it. A run may be added with several records.
  void Add(std::size_t run, const Record& record);
  // In order, the runs whose time comes within `leeway_s` of the record's, or may do so for all that is known.
  std::vector<std::size_t> Near(const Record& record, std::int64_t leeway_s) const;

 private:
  std::set<std::tuple<Number, Number, std::size_t>> bounded_;  // First moment, last moment and run.
  Number longest_s_ = 0;
  std::set<std::size_t> unbounded_;
};

}  // namespace effarchive
