// Ids, sizes and durations as PBS prints them. What cannot be read is unknown.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/number.h"
#include "model/job_id.h"

namespace effarchive {

// `123`, `123.server.domain`, `123[4].server`, and old Torque's `123-4.server`. An array's parent, `123[]`, is a task
// without an index.
std::optional<JobId> ParsePbsId(std::string_view text);
constexpr bool IsArrayParent(const JobId& id) { return id.form == IdForm::kPbsArrayTask && !id.index; }

// Bytes: `3500kb`, `32GB`, `12.27M`, `30`, and in words of eight bytes, `100mw`.
Number ParsePbsSize(std::string_view text);

// Seconds: `[[[DD:]HH:]MM:]SS`, in which the first part has any number of digits.
Number ParsePbsDuration(std::string_view text);

// Appends `text` without the backslashes that Pro puts before delimiters, quotes and backslashes.
void AppendWithoutBackslashes(std::string_view text, std::string& plain);

}  // namespace effarchive
