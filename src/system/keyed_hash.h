// libsodium's BLAKE2b. Without the key, a hash says nothing of its text, even to one who knows other texts' hashes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace effarchive {

// Made from a secret of any length.
std::string HashKeyOf(std::string_view secret);
std::string RandomHashKey();

// `key` comes from one of those.
std::uint64_t KeyedHash(std::string_view key, std::string_view text);

}  // namespace effarchive
