#pragma once

#include <string>

#include "analysis/advice/sizing.h"

namespace effarchive {

// The #SBATCH or #PBS lines that turn the request of `latest` into `request`, joined by line breaks.
std::string Directives(const SizedRequest& request, const PastRun& latest);

}  // namespace effarchive
