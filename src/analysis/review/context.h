#pragma once

#include <string>
#include <vector>

#include "analysis/review/review.h"
#include "query/group/grouping.h"
#include "query/scan/data_days.h"

namespace effarchive {

struct Figures;

// What all the packs and sections of one review share.
struct Review {
  static constexpr int kTrendMonths = 12;

  Review(const AnalysedArchive& analysed, const ReviewRequest& asked, bool per_account);

  // The request's filter, over another time.
  Filter During(Window window) const;
  std::vector<DaySpan> DaysMissingIn(Window window) const;
  std::int64_t CountDaysMissingIn(Window window) const;
  // A period without a day of data has at most the ends of later jobs in it, and is nothing to compare with.
  bool HasPrevious() const;
  // The clusters, the dates, the zone and the filters.
  std::string DescribeScope(const Figures& figures) const;

  const AnalysedArchive& archive;
  JobSource source;  // In an anonymous review it gives pseudonyms, so that no name gets as far as a section.
  const Site& site;
  const ReviewRequest& request;
  const bool is_per_account;
  // Every scan groups by this first, so that one scan serves all packs: `account`, or `all` for the site's one pack.
  const GroupKey& scope;

  Window period, previous, trend;
  Window history;                          // Those three, and every budget from its start.
  std::string period_name, previous_name;  // "November 2025"
  std::vector<DaySpan> days_with_data;
};

}  // namespace effarchive
