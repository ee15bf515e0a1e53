// `scontrol show job`, with or without `-d`, `-dd` and `-o`: the controller's view of a job, with no usage.
#pragma once

#include <string_view>

#include "parsers/parser.h"
#include "parsers/text/named_values.h"

namespace effarchive {

extern const Format kScontrolFormat;

bool OpensScontrolJob(std::string_view line);
// Removes from `text` the job that its first line opens, and reads it through `values`, which start empty.
Record TakeScontrolJob(std::string_view& text, NamedValues& values, StampReader& stamps, RecordSink& sink);

}  // namespace effarchive
