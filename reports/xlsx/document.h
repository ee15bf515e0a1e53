#pragma once

#include "reports/output.h"
#include "result/document.h"

namespace effarchive {

// A sheet a section, and a last one with the cells that the charts are drawn from.
void WriteXlsxDocument(const Document& document, Output& output);

}  // namespace effarchive
