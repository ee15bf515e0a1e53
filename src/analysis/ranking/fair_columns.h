// The columns that `report --fair` and the review add to those of every report.
#pragma once

#include <span>
#include <string_view>

#include "analysis/ranking/fair_totals.h"

namespace effarchive {

struct FairGroup {
  const FairTotals& sums;  // With its waits in order.
  Real window_hours;       // Unknown unless the group is of whole partitions, so that it has a capacity.
};

struct FairColumn {
  Heading heading;
  std::string_view help;
  Cell (*read)(const FairGroup& group);
};

// `rank` is 1 for every group that deserves one, until a report numbers them.
std::span<const FairColumn> FairColumns();

}  // namespace effarchive
