#pragma once

#include "model/document.h"
#include "reports/output.h"
#include "reports/writer.h"

namespace effarchive {

void WriteTerminalDocument(const Document& document, Output& output, const TerminalStyle& style);

}  // namespace effarchive
