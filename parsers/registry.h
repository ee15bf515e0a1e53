#pragma once

#include <span>

#include "model/error.h"
#include "parsers/parser.h"

namespace effarchive {

std::span<const Format* const> Formats();

// The first format that recognises the input, or null.
const Format* RecogniseFormat(const InputHead& head);

// The command that exports Slurm's jobs with every column, as a hint for an Error.
std::string ExportHint();

// Why no format recognises the input, and what to do about it.
Error ExplainUnrecognised(const InputHead& head);

}  // namespace effarchive
