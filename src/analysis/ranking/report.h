// The ranking: one row for each group of jobs.
#pragma once

#include <span>
#include <string_view>

#include "base/statistics.h"
#include "model/totals.h"
#include "query/group/grouping.h"

namespace effarchive {

struct GroupTotals {
  Totals totals;
  DistinctTexts users;

  void Add(const Job& job, const Share& share) {
    totals.Add(job, share);
    users.Add(job.user);
  }
  [[gnu::always_inline]] void Add(const Job& job) {
    totals.Add(job);
    users.Add(job.user);
  }
  GroupTotals& operator+=(const GroupTotals& other) {
    totals += other.totals;
    users += other.users;
    return *this;
  }
  static FieldSet Fields() { return Totals::Fields() | &Job::user; }
};

struct ReportColumn {
  Heading heading;
  std::string_view help;
  Cell (*read)(const GroupTotals& group);
};

// Those that follow the keys in every report.
std::span<const ReportColumn> ReportColumns();

// With a total, and sorted by idle_core_hours, ties by key. A report by array has further columns about its tasks.
Table Report(const JobSource& source, const Filter& filter, std::span<const GroupKey* const> keys);

}  // namespace effarchive
