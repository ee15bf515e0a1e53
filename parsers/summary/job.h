// A summary's values as a record. A figure whose meaning is in doubt is left unknown.
#pragma once

#include <optional>

#include "parsers/joblog/layout.h"
#include "parsers/summary/values.h"

namespace effarchive::summary {

// `source` is kPbsEpilogue for a PBS job. Nothing for one that is no job, or whose lists cannot be read.
std::optional<Record> ReadJob(Values& values, Source source, const Record& ids, std::string_view where, Log& log);

}  // namespace effarchive::summary
