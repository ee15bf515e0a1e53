#pragma once

#include <string>

#include "result/document.h"

namespace effarchive {

// An <svg> element that scales to its container.
std::string SvgOfChart(const Chart& chart);
// A file of the document's charts, one below the other. Throws an Error if it has none.
std::string SvgOfDocument(const Document& document);

}  // namespace effarchive
