#pragma once

#include "query/group/keys.h"
#include "result/chart.h"

namespace effarchive {

// The picture of a report: a heat map for the weekday against the hour, columns along a key of time, else bars.
Chart ChartOfReport(const Table& report, const GroupKeys& keys);

}  // namespace effarchive
