#pragma once

#include "analysis/advice/advice.h"
#include "result/document.h"

namespace effarchive {

// Both return whether there was any workload.

// For programs: a row for each of the first `top` workloads.
bool WriteAdviceTable(const AdviceRequest& request, std::size_t top, TableSink& sink);

// For people: what all the advice adds up to, and the lines to paste for the first `top` workloads that should change.
bool MakeAdvicePage(const AdviceRequest& request, std::size_t top, Document& page);

}  // namespace effarchive
