#pragma once

#include "model/document.h"
#include "query/job_detail.h"

namespace effarchive {

// One job: who and when, its efficiencies as bars, its attempts and its steps.
Document JobPage(const JobDetail& detail, Zone zone);

}  // namespace effarchive
