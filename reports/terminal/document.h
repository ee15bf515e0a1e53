#pragma once

#include "reports/output.h"
#include "reports/writer.h"
#include "result/document.h"

namespace effarchive {

void WriteTerminalDocument(const Document& document, Output& output, const TerminalStyle& style);

}  // namespace effarchive
