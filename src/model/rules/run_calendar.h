// Finds the runs that a record may fit among very many: a job from scrontab keeps its id through years of them.
#pragma once

#include <set>
#include <tuple>
#include <vector>

#include "model/record.h"

namespace effarchive {

class RunCalendar {
 public:
  // `run` is any number by which the caller knows it. A run may be added with several records. `over_by` stands in for
  // an end that the record lacks.
  void Add(std::size_t run, const Record& record, Number over_by = {});
  // In order, the runs whose time comes within `leeway_s` of the record's, or may do so for all that is known.
  std::vector<std::size_t> Near(const Record& record, std::int64_t leeway_s) const;

 private:
  // Runs by the first and the last moment that is known of them.
  struct Shelf {
    std::set<std::tuple<Number, Number, std::size_t>> runs;
    Number longest_s = 0;

    // An unknown moment sets no bound.
    void Collect(Number from, Number until, std::vector<std::size_t>& found) const;
  };
  Shelf ended_, without_end_, without_start_;
  std::set<std::size_t> unbounded_;
};

}  // namespace effarchive
