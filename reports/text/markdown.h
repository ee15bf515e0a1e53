// GitHub's Markdown, for tickets, wikis and CI summaries.
#pragma once

#include <memory>

#include "reports/output.h"
#include "result/document.h"

namespace effarchive {

std::unique_ptr<TableSink> OpenMarkdownTable(Output& output);
void WriteMarkdownDocument(const Document& document, Output& output);

}  // namespace effarchive
