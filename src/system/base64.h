#pragma once

#include <string>
#include <string_view>

namespace effarchive {

std::string ToBase64(std::string_view bytes);

}  // namespace effarchive
