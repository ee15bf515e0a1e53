#pragma once

#include <string>

#include "result/document.h"

namespace effarchive {

inline constexpr double kChartWidth = 640, kNarrowChartWidth = 360;

// An <svg> element that scales to its container.
std::string SvgOfChart(const Chart& chart, double width = kChartWidth);

}  // namespace effarchive
