#pragma once

#include <string>

#include "result/table.h"

namespace effarchive {

// A value as a table shows it to people, rounded and with its unit, for sentences that quote a table.
std::string ReadableNumber(Unit unit, double value);

}  // namespace effarchive
