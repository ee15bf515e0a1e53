// Histograms as tables and charts.
#pragma once

#include <span>

#include "query/group/histogram.h"
#include "result/document.h"

namespace effarchive {

// The groups with the most jobs or hours first, and no more than `top` of them.
std::vector<Row> LargestGroups(const Histograms& histograms, std::size_t top);

// For programs: a row a bin and group, with a last bin `unknown`. The median and p95 are repeated in a group's rows.
Table HistogramRows(const Histograms& histograms, std::span<const GroupKey* const> keys, std::span<const Row> groups);

// For people: one group's bins with bars, and the same as a chart. `name` may be empty.
Table HistogramTable(const Histograms& histograms, const Histogram& histogram, std::string_view name);
Chart HistogramChart(const Histograms& histograms, const Histogram& histogram, std::string_view name);

}  // namespace effarchive
