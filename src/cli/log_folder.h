#pragma once

#include <string>

#include "query/filter/filter.h"

namespace effarchive {

// Selects the jobs whose logs are in a folder or below it: those that were ingested from there, and those that the
// files' names point at.
void RequireLogIn(const std::string& folder, Filter& filter);

}  // namespace effarchive
