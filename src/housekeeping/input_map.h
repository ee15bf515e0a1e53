#pragma once

#include <map>
#include <span>

#include "model/input_set.h"
#include "model/record.h"

namespace effarchive {

// The new number of each input. One that is absent is dropped.
using InputMap = std::map<InputId, InputId>;

// The records' texts are all of `texts`.
void RenumberInputs(std::span<Record> records, const InputMap& numbers, TextPool& texts);

}  // namespace effarchive
