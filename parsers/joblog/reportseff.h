// Saved tables of `reportseff`. A long one is read in parts, each with the header that stands above it.
#pragma once

#include <string>
#include <string_view>

#include "parsers/joblog/layout.h"

namespace effarchive {

// Removes from `text` all up to the next header, and reads the rows in it.
void TakeReportseffRows(std::string_view header, std::string_view& text, Log& log);

// Empty if there is none.
std::string LastReportseffHeader(std::string_view text);

// Whether the line has a state and a percentage, as a job's row does and those of its nodes do not.
bool LooksLikeReportseffRow(std::string_view line);

}  // namespace effarchive
