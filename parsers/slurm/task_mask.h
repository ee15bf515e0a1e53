#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace effarchive {

// The waiting tasks of an array as sacct prints them, `1-5,8` or `0-90:3`, from the hexadecimal digits of the mask in
// which the database keeps them. Nothing if it is no mask, or is longer than an array can be.
std::optional<std::string> TasksOfMask(std::string_view digits);

}  // namespace effarchive
