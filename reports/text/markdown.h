// GitHub's Markdown, for tickets, wikis and CI summaries.
#pragma once

#include <memory>

#include "model/document.h"
#include "reports/output.h"

namespace effarchive {

std::unique_ptr<TableSink> OpenMarkdownTable(Output& output);
void WriteMarkdownDocument(const Document& document, Output& output);

}  // namespace effarchive
