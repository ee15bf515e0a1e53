// Jobs are judged against those of their own month, so that a month that is over stays as it is.
#pragma once

#include <vector>

#include "query/scan/scan.h"

namespace effarchive {

class Months {
 public:
  explicit Months(const Archive& archive);

  // The one in which the job started, or else was submitted or ended. Later months have higher numbers, and 0 is that
  // of undated jobs.
  std::size_t Of(const Job& job) const;
  std::int64_t EndOf(std::size_t month) const {
    return month > 0 && month < starts_.size() ? starts_[month] : Window::kOpen;
  }
  static constexpr FieldSet kFields{&Job::start, &Job::submit, &Job::end};

 private:
  std::vector<std::int64_t> starts_;
};

}  // namespace effarchive
