#pragma once

#include "analysis/review/figures.h"
#include "result/document.h"

namespace effarchive {

// The few things for a committee to act on, as sentences. Each is left out where there is nothing to say.
Facts ThingsToActOn(const Figures& figures);

}  // namespace effarchive
