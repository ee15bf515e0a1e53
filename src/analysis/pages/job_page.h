#pragma once

#include "query/scan/job_detail.h"
#include "result/document.h"

namespace effarchive {

// One job: who and when, its efficiencies as bars, its attempts and its steps.
Document JobPage(const JobDetail& detail, Zone zone);

}  // namespace effarchive
