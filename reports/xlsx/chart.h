#pragma once

#include "reports/xlsx/sheet.h"
#include "result/chart.h"

namespace effarchive {

// Writes the chart's figures on `data_sheet`, and makes a native chart of those cells. Not for a heat map.
lxw_chart* AddXlsxChart(const Chart& chart, Sheet& data_sheet);

// Excel has no such chart, so it is cells under a colour scale, at the sheet's current row.
void WriteXlsxHeatMap(const Chart& chart, Sheet& sheet);

}  // namespace effarchive
