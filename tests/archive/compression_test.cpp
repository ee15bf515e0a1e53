#include "archive/codec/compression.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "support/generators.h"

namespace effarchive {
namespace {

// Stretches of noise, of zeros, of one byte, and of mixtures in every proportion.
std::string ColumnLikeBytes() {
  using testing::Below;
  const auto stretch = [] {
    const unsigned fresh_in_eight = Below(9), kinds = 1 + Below(256);
    const bool repeats = Below(2) == 0;
    std::mt19937 noise(Below(1000));
    std::string bytes;
    for (int left = Below(300); left > 0; --left) {
      const char otherwise = repeats && !bytes.empty() ? bytes.back() : '\0';
      bytes += noise() % 8 < fresh_in_eight ? static_cast<char>(255 - noise() % kinds) : otherwise;
    }
    return bytes;
  };
  std::string all;
  for (const std::string& bytes : testing::ListOf(30, stretch)) all += bytes;
  return all;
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

RC_GTEST_PROP(Masking, GivesBackEveryByte, ()) {
  const std::string raw = ColumnLikeBytes();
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
