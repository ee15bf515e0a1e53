#pragma once

#include <span>

#include "analysis/advice/advice.h"
#include "result/document.h"

namespace effarchive {

// For programs: a row for each workload.
Table AdviceTable(std::span<const WorkloadAdvice> advice);

// For people: what all the advice adds up to, and the lines to paste for the first `top` workloads that should change.
Document AdvicePage(std::span<const WorkloadAdvice> advice, std::size_t top);

}  // namespace effarchive
