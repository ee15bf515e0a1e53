#pragma once

#include <string>
#include <vector>

#include "cli/job_reader.h"
#include "model/budget.h"

namespace effarchive {

// Those of the file that the filters choose: by their account and cluster, or by the jobs that they cover.
std::vector<Budget> BudgetsOf(const std::string& file, const Arguments& arguments, const JobReader& reader);

}  // namespace effarchive
