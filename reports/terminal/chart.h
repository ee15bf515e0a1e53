#pragma once

#include "reports/output.h"
#include "reports/writer.h"
#include "result/chart.h"

namespace effarchive {

// A line of blocks for each series of a chart of lines, which must have a row.
void WriteSparklines(const Chart& chart, Output& output, const TerminalStyle& style);

}  // namespace effarchive
