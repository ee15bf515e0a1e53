// The parts of `qstat -f` text, for those who find it inside other text.
#pragma once

#include <string_view>

#include "parsers/pbs/attributes.h"

namespace effarchive {

inline constexpr std::string_view kQstatJobHeading = "Job Id: ";

// Removes a line from below a job's heading, or more if it is a wanted attribute that is folded. Says whether it was
// an attribute or a fold of one.
bool TakeQstatLine(std::string_view& text, PbsAttributes& attributes);

}  // namespace effarchive
