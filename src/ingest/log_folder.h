#pragma once

#include <functional>
#include <string>

#include "model/job.h"

namespace effarchive {

// Tells the jobs whose logs are in a folder or below it: those that were ingested from there, and those that the
// files' names point at.
std::function<bool(const Job&)> HasLogIn(const std::string& folder);
// What that reads.
inline FieldSet LogFields() { return {&Job::id, &Job::raw_id, &Job::scheduler, &Job::output}; }

}  // namespace effarchive
