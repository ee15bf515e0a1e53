#pragma once

#include "model/document.h"
#include "query/job_detail.h"

namespace effarchive {

// For each of a job's figures, the rule that gave it and the source and input behind that, or why it is unknown.
Section Explain(const JobDetail& detail, const Archive& archive);

}  // namespace effarchive
