#pragma once

#include <string>
#include <string_view>

namespace effarchive {

// The waiting tasks of an array as sacct prints them, `1-5,8` or `0-90:3`, from the hexadecimal digits of the mask in
// which the database keeps them. Empty if it is no mask, or has no task.
std::string TasksOfMask(std::string_view digits);

}  // namespace effarchive
