// Some sources name an array's task or a job's component only by its raw id, such as 127 for `123_4`.
#pragma once

#include <deque>

#include "model/rules/runs.h"

namespace effarchive {

// Replaces each IdForm::kRaw record by a copy in `storage` that has the id its job is shown under, and sorts again.
// One that fits several jobs is dropped and counted.
void ResolveRawIds(RecordList& records, std::deque<Record>& storage, Doubts& doubts);

}  // namespace effarchive
