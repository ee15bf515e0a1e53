// What a partition's jobs tell of it.
#pragma once

#include <map>

#include "analysis/verdict/months.h"
#include "query/scan/data_days.h"

namespace effarchive {

class WeightedMedian {
 public:
  void Add(Number value, Number weight) {
    if (value > 0 && weight > 0) weights_[*value] += *weight;
  }
  void operator+=(const WeightedMedian& other) {
    for (const auto& [value, weight] : other.weights_) weights_[value] += weight;
  }
  Number Get() const;

 private:
  std::map<std::int64_t, __int128> weights_;
};

// An accumulator for a Grouping.
struct PartitionSurvey {
  // Most hours go to jobs that take the default share or whole nodes, so their median is close to the hardware's.
  struct Month {
    WeightedMedian mebibytes_per_cpu, milli_cpus_per_gpu;
  };

  const Months* calendar;
  std::int64_t now;
  DataDays days;
  std::map<std::size_t, Month> months;
  NodeLimits most;
  Number fewest_cpus, last_moment;
  std::int64_t jobs = 0;  // That started.

  void Add(const Job& job, const Share& share);
  void operator+=(const PartitionSurvey& other);
  static constexpr FieldSet kFields = Months::kFields | FieldSet(&Job::state, &Job::nodes, &Job::cpus, &Job::gpus,
                                                                 &Job::mem_alloc_bytes, &Job::time_limit_s);
};

}  // namespace effarchive
