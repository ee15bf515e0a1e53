// Rows such as `123_[5-99%4]` stand for an array's tasks that had not started, and give way to what is learnt later.
#pragma once

#include <span>

#include "model/job.h"

namespace effarchive {

// `jobs` share their leading number and are in order of id. Narrows each range to the tasks that nothing newer accounts
// for, and clears the id of one that is left with none.
void NarrowRanges(std::span<Job> jobs, TextPool& texts);

}  // namespace effarchive
