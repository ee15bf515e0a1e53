#include "archive/codec/compression.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <random>

namespace effarchive {
namespace {

// Stretches of noise, of zeros, of one byte, and of mixtures in every proportion.
std::string ColumnLikeBytes(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::string bytes;
  for (std::size_t stretches = random() % 30; stretches > 0; --stretches) {
    const std::uint64_t fresh_in_eight = random() % 9, kinds = 1 + random() % 256;
    const bool repeats = random() % 2 == 0;
    for (std::size_t left = random() % 300; left > 0; --left) {
      const char otherwise = repeats && !bytes.empty() ? bytes.back() : '\0';
      bytes += random() % 8 < fresh_in_eight ? static_cast<char>(255 - random() % kinds) : otherwise;
    }
  }
  return bytes;
}

std::string Stored(std::string_view raw, Favour favour = Favour::kSize) {
  ByteWriter out;
  WriteMasked(out, raw, favour);
  return out.Take();
}

std::string Restored(std::string_view stored) {
  ByteReader in(stored);
  std::string storage;
  return std::string(ReadCompressed(in, storage));
}

RC_GTEST_PROP(Masking, GivesBackEveryByte, (std::uint64_t seed)) {
  const std::string raw = ColumnLikeBytes(seed);
  RC_ASSERT(Restored(Stored(raw)) == raw);
  RC_ASSERT(Restored(Stored(raw, Favour::kReading)) == raw);
}

TEST(Masking, LeavesOutZerosAndRepeats) {
  std::string sparse(6400, '\0'), runs;
  for (std::size_t i = 0; i < sparse.size(); i += 16) {
    sparse[i] = static_cast<char>(i / 16 | 1);
    runs.append(16, sparse[i] ^ static_cast<char>(i));
  }
  EXPECT_LT(Stored(sparse, Favour::kReading).size(), sparse.size() / 5);
  EXPECT_LT(Stored(runs, Favour::kReading).size(), runs.size() / 5);
  EXPECT_LT(Stored(std::string(6400, 'x')).size(), 150);
}

TEST(Masking, AMaskThatClaimsMoreBytesThanWereKeptIsRefused) {
  std::string raw(640, '\0');
  raw[0] = 'x';
  std::string stored = Stored(raw);
  const std::size_t mask = stored.find(std::string("\x01\0\0\0\0\0\0\0", 8));
  ASSERT_NE(mask, std::string::npos);
  stored[mask] = '\xff';
  EXPECT_THROW(Restored(stored), NewerError);
}

}  // namespace
}  // namespace effarchive
