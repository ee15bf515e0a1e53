// `scontrol show job`, with or without `-d`, `-dd` and `-o`: the controller's view of a job, with no usage.
#pragma once

#include "parsers/parser.h"

namespace effarchive {

extern const Format kScontrolFormat;

}  // namespace effarchive
