// Saved tables of `reportseff`.
#pragma once

#include "parsers/parser.h"

namespace effarchive {

extern const Format kReportseffFormat;

}  // namespace effarchive
