// Rows such as `123_[5-99%4]` stand for an array's tasks that had not started, and give way to what is learnt later.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/job.h"

namespace effarchive {

// Shows some of an array's tasks at a time, each lot in order of id. Other jobs may be among them.
using TaskReader = std::function<void(Number array, const std::function<void(std::span<const Job>)>& visit)>;

// `jobs` are in order of id. Narrows each range to the tasks that nothing newer accounts for, and drops one that is
// left with none. `read_other_tasks` gives those that are not among the jobs.
void NarrowRanges(std::vector<Job>& jobs, TextPool& texts, const TaskReader& read_other_tasks = {});

}  // namespace effarchive
