#pragma once

#include <string>
#include <vector>

#include "analysis/ranking/group.h"
#include "analysis/review/review.h"
#include "query/group/grouping.h"
#include "query/scan/data_days.h"

namespace effarchive {

// What all the packs and sections of one review share.
struct Review {
  static constexpr int kTrendMonths = 12;

  Review(const AnalysedArchive& analysed, const ReviewRequest& asked, bool per_account);

  // "Allocation review, November 2025", after the site's name.
  std::string TitleOf(std::string_view kind) const;
  std::string DescribeScope(const Group& all) const;
  // The request's filter, over another time.
  Filter During(Window window) const;
  DaySpan DaysIn(Window window) const;
  std::vector<DaySpan> DaysMissingIn(Window window) const { return DaysWithout(days_with_data, DaysIn(window)); }
  std::int64_t CountDaysMissingIn(Window window) const { return CountDays(DaysMissingIn(window)); }
  // A period without a day of data has at most the ends of later jobs in it, and is nothing to compare with.
  bool HasDataIn(Window window) const { return CountDaysMissingIn(window) < DaysIn(window).days(); }

  const AnalysedArchive& archive;
  JobSource source;  // In an anonymous review it gives pseudonyms, so that no name gets as far as a section.
  const Site& site;
  const Judge& judge;
  const ReviewRequest& request;
  const bool is_per_account;
  // Every scan groups by this first, so that one scan serves all packs: `account`, or `all` for the site's one pack.
  const GroupKey& scope;

  Window period, previous, trend;
  Window history;                          // Those three.
  std::string period_name, previous_name;  // "November 2025"
  std::vector<DaySpan> days_with_data;
};

}  // namespace effarchive
