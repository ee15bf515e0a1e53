#include "system/keyed_hash.h"

#include <sodium.h>

#include <array>
#include <span>

#include "base/error.h"
#include "base/strings.h"

namespace effarchive {
namespace {

void StartSodium() {
  static const bool has_started = sodium_init() >= 0;
  if (!has_started) throw Error("libsodium cannot start");
}

void Blake2b(std::string_view key, std::string_view text, std::span<char> hash) {
  const auto bytes = [](std::string_view some) { return reinterpret_cast<const unsigned char*>(some.data()); };
  StartSodium();
  if (crypto_generichash(reinterpret_cast<unsigned char*>(hash.data()), hash.size(), bytes(text), text.size(),
                         bytes(key), key.size()) != 0) {
    throw Error("libsodium refuses a key");
  }
}

}  // namespace

std::string HashKeyOf(std::string_view secret) {
  std::string key(crypto_generichash_KEYBYTES, '\0');
  Blake2b({}, secret, key);
  return key;
}

std::string RandomHashKey() {
  std::string key(crypto_generichash_KEYBYTES, '\0');
  StartSodium();
  randombytes_buf(key.data(), key.size());
  return key;
}

std::uint64_t KeyedHash(std::string_view key, std::string_view text) {
  std::array<char, crypto_generichash_BYTES_MIN> hash{};
  Blake2b(key, text, hash);
  return LoadWord<std::uint64_t>(hash.data());
}

}  // namespace effarchive
