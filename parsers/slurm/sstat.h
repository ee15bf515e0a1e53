#pragma once

#include "parsers/parser.h"

namespace effarchive {

// What sstat prints of a job's running steps. It is laid out as sacct's output is, but has no row for the job.
extern const Format kSstatFormat;

}  // namespace effarchive
