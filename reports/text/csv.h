#pragma once

#include <memory>

#include "reports/output.h"
#include "result/document.h"

namespace effarchive {

// RFC 4180 with Unix line ends. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::unique_ptr<TableSink> OpenCsvTable(Output& output);
// A document of one table is that table. Any other has a line a value: section, table, row, name, value.
void WriteCsvDocument(const Document& document, Output& output);

}  // namespace effarchive
