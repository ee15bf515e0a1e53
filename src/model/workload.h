#pragma once

#include <string>
#include <string_view>

namespace effarchive {

// A job's name with its varying parts (numbers, hashes, sample tags) folded to `#`, so that reruns of one script have
// the same: `align_S0412` is `align_S#`, and Nextflow's `nf-ALIGN_(liver_2)` is `nf-ALIGN`.
std::string WorkloadOf(std::string_view name);

bool EndsWithUuid(std::string_view name);

}  // namespace effarchive
