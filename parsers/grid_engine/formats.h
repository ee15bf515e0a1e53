// What Grid Engine writes, in its Sun, Son of, Univa and Open Cluster Scheduler dialects. See docs/grid-engine.md.
#pragma once

#include "parsers/parser.h"

namespace effarchive {

extern const Format kGridAccountingFormat;  // accounting
extern const Format kGridJsonLinesFormat;   // accounting.jsonl
extern const Format kQacctFormat;           // qacct -j

}  // namespace effarchive
