// The report for a funder: how much the centre gave, to which fields, and at what cost in energy. It names no user and
// no account.
#pragma once

#include "analysis/review/review.h"

namespace effarchive {

// It has a section for each of the `attributes`.
Document UsageReport(const AnalysedArchive& archive, const ReviewRequest& request, const GroupKeys& attributes);

}  // namespace effarchive
