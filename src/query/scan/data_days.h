// Which days the archive has jobs for, to show where a dump is missing.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/share.h"
#include "query/scan/scan.h"
#include "result/table.h"

namespace effarchive {

// Wall times of midnights; both days are included.
struct DaySpan {
  std::int64_t first, last;
  std::int64_t days() const { return (last - first) / kDay + 1; }
};

// The days that a window with both ends touches.
DaySpan DaysOf(Window window, Zone& zone);

// The days on which some job was submitted, started or ended: an accumulator for a Grouping. Merely running through a
// day does not count, since a long job from one dump would hide that the next is missing.
class DataDays {
 public:
  static constexpr FieldSet kFields{&Job::submit, &Job::start, &Job::end};

  explicit DataDays(Zone zone, Window window = {}) : zone_(std::move(zone)), window_(window) {}

  void Add(const Job& job, const Share& /*share*/ = {});
  void operator+=(const DataDays& other);
  std::vector<DaySpan> Spans() const;

 private:
  Zone zone_;
  Window window_;
  std::vector<bool> days_;  // From 1970 on.
};

// Of the selected jobs, within the filter's window.
std::vector<DaySpan> DaysWithData(const JobSource& source, const Filter& filter);

// The days of `period` that are in none of the ascending spans.
std::vector<DaySpan> DaysWithout(const std::vector<DaySpan>& with_data, DaySpan period);

std::int64_t CountDays(std::span<const DaySpan> spans);
// A row for each: first_day, last_day and days.
Table TableOfDays(std::span<const DaySpan> spans);

}  // namespace effarchive
