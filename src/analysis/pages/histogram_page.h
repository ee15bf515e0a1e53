// Histograms as tables and charts.
#pragma once

#include "query/group/histogram.h"
#include "result/document.h"

namespace effarchive {

// For programs: a row a bin and group, with a last bin `unknown`. The median and p95 are repeated in a group's rows.
std::vector<Heading> HistogramHeadings(const Histograms& histograms, const GroupKeys& keys);
void AddHistogramRows(const Histograms& histograms, const Histogram& histogram, TableSink& sink);

// For people: one group's bins with bars, and the same as a chart. `name` may be empty.
Table HistogramTable(const Histograms& histograms, const Histogram& histogram, std::string_view name);
Chart HistogramChart(const Histograms& histograms, const Histogram& histogram, std::string_view name);

}  // namespace effarchive
