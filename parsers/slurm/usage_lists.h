// The lists in which sacct gives what a step used: `cpu=00:01:34,energy=0,fs/disk=340937564,mem=10079714K`.
// They need kPiecePadding, and are false if a value that is needed cannot be read.
#pragma once

#include <string_view>

#include "model/record.h"

namespace effarchive {

// TRESUsageInTot, into the `sum_` fields.
bool ReadUsageIn(std::string_view list, Record& record);
// TRESUsageOutTot.
bool ReadUsageOut(std::string_view list, Record& record);

}  // namespace effarchive
