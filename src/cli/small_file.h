#pragma once

#include <cstddef>
#include <string>

namespace effarchive {

// The whole of a file that people keep by hand, which may also be a pipe. Throws an Error that starts with its path.
std::string ReadSmallFile(const std::string& path, std::size_t most_mebibytes);

}  // namespace effarchive
