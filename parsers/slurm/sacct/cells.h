// The values of single cells, in the spellings of sacct and of the programs that a dump may have passed through.
#pragma once

#include <string_view>
#include <utility>

#include "base/number.h"
#include "base/strings.h"

namespace effarchive::sacct {

// The words that sacct, or pandas after it, prints for no value.
bool MeansUnknown(std::string_view cell);
// `NA` is how R writes a missing value.
inline bool IsBlankOrNa(std::string_view cell) { return cell.empty() || SameBytes(cell, "NA"); }
// A figure that is too large to be real.
bool IsOutOfRange(std::string_view cell);

Number ParseAnyCount(std::string_view cell);
Number ParseAnySize(std::string_view cell);
Number ParseCpuTime(std::string_view cell);  // In milliseconds.
Number ParseEnergy(std::string_view cell);   // In joules.
// The status and the signal.
std::pair<Number, Number> ParseExitCode(std::string_view cell);

}  // namespace effarchive::sacct
