// The key that parts a pipeline into its stages, where a user has a say in that.
#pragma once

#include <string>

#include "query/group/keys.h"

namespace effarchive {

struct StageNaming {
  // The stage is the first group that it captures in the name, or all that it matches. Else it is StageOf the job.
  std::string pattern;
  // As in a baseline of version 1, which has `snakejob_align_#` for `align`, and `nf-KRAKEN#` for `nf-KRAKEN2`.
  bool is_of_version_1 = false;
};

// Throws an Error for a malformed pattern.
GroupKey StageKey(const StageNaming& naming);

}  // namespace effarchive
