#pragma once

#include <string>

#include "result/document.h"

namespace effarchive {

// An <svg> element that scales to its container.
std::string SvgOfChart(const Chart& chart);

}  // namespace effarchive
