#pragma once

#include <optional>
#include <string_view>

namespace effarchive {

// The `123.head` in a line such as `Job ID: 123.head`.
std::optional<std::string_view> IdOfPbsEpilogue(std::string_view line);

}  // namespace effarchive
