#include "analysis/verdict/months.h"

#include <algorithm>

namespace effarchive {

Months::Months(const Archive& archive) {
  const Number first = archive.manifest().FirstMoment(), last = archive.manifest().LastMoment();
  if (!first) return;
  Zone zone = archive.zone();
  starts_.push_back(MonthAround(zone.ToWall(*first), zone).since);
  while (starts_.back() <= last) {
    const std::int64_t next = MonthAround(zone.ToWall(starts_.back() + kDay), zone).until;
    if (next <= starts_.back()) break;  // The calendar has ended.
    starts_.push_back(next);
  }
}

std::size_t Months::Of(const Job& job) const {
  const Number moment = job.start.Or(job.submit).Or(job.end);
  return moment ? std::ranges::upper_bound(starts_, *moment) - starts_.begin() : 0;
}

}  // namespace effarchive
