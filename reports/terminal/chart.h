#pragma once

#include "reports/output.h"
#include "reports/writer.h"
#include "result/chart.h"

namespace effarchive {

// Lines become a sparkline a series; any other chart is its table, with bars where it has one series.
void WriteTerminalChart(const Chart& chart, Output& output, const TerminalStyle& style);

}  // namespace effarchive
