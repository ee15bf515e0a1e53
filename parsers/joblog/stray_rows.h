#pragma once

#include <string_view>

namespace effarchive {

// Whether a line looks like sacct's row of a job that has ended.
bool HoldsSacctRow(std::string_view text);

}  // namespace effarchive
