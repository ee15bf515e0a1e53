#pragma once

#include "parsers/parser.h"

namespace effarchive {

// `sacct --json` and slurmrestd's accounting data, from Slurm 21.08 on; also the jobs alone, as a list or one by one.
extern const Format kSacctJsonFormat;

}  // namespace effarchive
