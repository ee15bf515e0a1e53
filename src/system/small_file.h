#pragma once

#include <cstddef>
#include <string>

namespace effarchive {

// The whole of a file that people keep by hand, which may also be a pipe. Throws an Error that starts with its path.
// No output may replace it afterwards, unless it is read in order to be rewritten.
enum class ReadFor { kUse, kRewriting };
std::string ReadSmallFile(const std::string& path, std::size_t most_mebibytes, ReadFor purpose = ReadFor::kUse);

}  // namespace effarchive
