#include "archive/compression.h"

#include <zstd.h>

#include <bitset>
#include <memory>

namespace effarchive {
namespace {

constexpr std::size_t kSmallestWorthCompressing = 64;
constexpr std::size_t kLargestStream = std::size_t{1} << 30;

// The low bytes of measurements are noise. A sample shows that for far less than zstd spends to find it out.
bool LooksRandom(std::string_view raw) {
  constexpr std::size_t kSample = 256;
  if (raw.size() < 2 * kSample) return false;
  std::bitset<256> seen;
  for (std::size_t i = 0; i < kSample; ++i) seen.set(static_cast<std::uint8_t>(raw[i * (raw.size() / kSample)]));
  return seen.count() > 135;  // Uniform bytes give 162 on average.
}

}  // namespace

void WriteCompressed(ByteWriter& out, std::string_view raw, Favour favour) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  thread_local std::string packed;
  out.Varint(raw.size());
  if (raw.size() >= kSmallestWorthCompressing && !LooksRandom(raw)) {
    packed.resize(std::max(packed.size(), ZSTD_compressBound(raw.size())));
    const std::size_t size = ZSTD_compressCCtx(context.get(), packed.data(), packed.size(), raw.data(), raw.size(), 1);
    if (size < (favour == Favour::kSize ? raw.size() : raw.size() / 5)) return out.String({packed.data(), size});
  }
  out.String(raw);
}

std::string_view ReadCompressed(ByteReader& in, std::string& storage) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  const std::size_t size = in.Varint();
  const std::string_view stored = in.String();
  if (stored.size() == size) return stored;
  Require(size <= kLargestStream && size == ZSTD_getFrameContentSize(stored.data(), stored.size()),
          "a stream's size is wrong");
  storage.resize(size);
  Require(ZSTD_decompressDCtx(context.get(), storage.data(), size, stored.data(), stored.size()) == size,
          "a stream does not decompress");
  return storage;
}

}  // namespace effarchive
