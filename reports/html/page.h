// One self-contained file that loads nothing from anywhere, and reads well without its script.
#pragma once

#include <memory>

#include "reports/output.h"
#include "result/document.h"

namespace effarchive {

std::unique_ptr<TableSink> OpenHtmlTable(Output& output);
void WriteHtmlDocument(const Document& document, Output& output);

}  // namespace effarchive
