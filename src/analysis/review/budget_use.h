#pragma once

#include "analysis/review/context.h"
#include "result/table.h"

namespace effarchive {

// A row for each of the request's budgets as it stands at the end of the period, those with an alert first.
// The first column is the account, as the jobs spell it.
Table BudgetUse(const Review& review);

}  // namespace effarchive
