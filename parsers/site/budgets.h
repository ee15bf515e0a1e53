#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "model/budget.h"

namespace effarchive {

// Reads a spreadsheet of awards that was saved as CSV: see docs/budgets.md. A row that cannot be read, or that could
// be read in two ways, is an Error that names its line: a review without one account's budget would look complete.
// `warn` is told of the columns that are passed over, and of a unit that is assumed.
std::vector<Budget> ParseBudgets(
    std::string_view text, const std::function<void(const std::string&)>& warn = [](auto&) {});

}  // namespace effarchive
