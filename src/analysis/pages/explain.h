#pragma once

#include "query/scan/job_detail.h"
#include "result/document.h"

namespace effarchive {

// For each of a job's figures, the rule that gave it and the source and input behind that, or why it is unknown.
// It tells of no more than `most_runs`, where that is known.
Section Explain(const JobDetail& detail, const Archive& archive, Number most_runs);

}  // namespace effarchive
