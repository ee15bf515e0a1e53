#pragma once

#include <memory>

#include "reports/output.h"
#include "reports/writer.h"
#include "result/table.h"

namespace effarchive {

// Aligned columns. Where the style has a width, it drops columns and shortens text to fit, but never cuts a number.
std::unique_ptr<TableSink> OpenTerminalTable(Output& output, const TerminalStyle& style);

}  // namespace effarchive
