// What workflow managers and GNU time record, where there may be no scheduler. See docs/pipelines.md.
#pragma once

#include "parsers/parser.h"

namespace effarchive {

extern const Format kNextflowTraceFormat;
extern const Format kSnakemakeBenchmarkFormat;
extern const Format kSnakemakeJsonLinesFormat;

// The gate knows by this warning that a run was not measured whole.
inline constexpr std::string_view kCachedTasksWarning =
    "its cached tasks are left out, since they repeat an earlier run's figures";

}  // namespace effarchive
