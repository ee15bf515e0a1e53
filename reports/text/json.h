#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "reports/output.h"
#include "result/document.h"

namespace effarchive {

// An array with an object a row.
std::unique_ptr<TableSink> OpenJsonTable(Output& output);
// An object with a member a section. A section of one table is that table's array, and one of prose alone is an array
// of strings. Any other is an object of its facts, its tables by name, and its prose as "notes".
void WriteJsonDocument(const Document& document, Output& output);

// An object a line.
std::unique_ptr<TableSink> OpenJsonLinesTable(Output& output);
// A document of one table is that table. Any other is its JSON on one line.
void WriteJsonLinesDocument(const Document& document, Output& output);

}  // namespace effarchive
