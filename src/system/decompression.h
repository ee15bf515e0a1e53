#pragma once

#include <functional>
#include <span>
#include <string_view>

namespace effarchive {

// Fills the buffer unless its bytes end first, and returns how many it gave.
using ByteSource = std::function<std::size_t(std::span<char> buffer)>;

// What `stored` holds, if its first bytes are those of gzip, zstd, bzip2 or xz; else null. It decompresses straight
// into the buffer that it is given, and throws an Error for data that is damaged or cut short.
ByteSource Decompressed(std::string_view first_bytes, ByteSource stored);

}  // namespace effarchive
