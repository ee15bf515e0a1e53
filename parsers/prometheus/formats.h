// What is saved from Prometheus, of node_exporter and of NVIDIA's DCGM exporter. See docs/prometheus.md.
#pragma once

#include "parsers/parser.h"

namespace effarchive {

extern const Format kQueryRangeFormat;  // The answer of /api/v1/query_range.
extern const Format kTsdbDumpFormat;    // promtool tsdb dump

}  // namespace effarchive
