#pragma once

#include "query/scan/job_detail.h"
#include "result/document.h"

namespace effarchive {

// For each of a job's figures, the rule that gave it and the source and input behind that, or why it is unknown.
Section Explain(const JobDetail& detail, const Archive& archive);

}  // namespace effarchive
