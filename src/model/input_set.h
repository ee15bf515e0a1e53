// The inputs that held a record, by their numbers in the ledger. As a text, equal sets are stored once.
#pragma once

#include <cstdint>
#include <vector>

#include "base/text.h"

namespace effarchive {

using InputId = std::int64_t;

Text EncodeInputSet(std::vector<InputId> inputs, TextPool& texts);
// Ascending.
std::vector<InputId> DecodeInputSet(Text encoded);
Text UniteInputSets(Text a, Text b, TextPool& texts);

}  // namespace effarchive
