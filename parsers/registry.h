#pragma once

#include <span>

#include "parsers/parser.h"

namespace effarchive {

std::span<const Format* const> Formats();

// The first format that recognises the input, or null.
const Format* RecogniseFormat(const InputHead& head);

}  // namespace effarchive
