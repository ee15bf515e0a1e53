// The log of Slurm's jobcomp/filetxt plugin: a line of `Key=value` for each job that ends, with no usage.
#pragma once

#include "parsers/parser.h"

namespace effarchive {

extern const Format kJobcompFormat;

}  // namespace effarchive
