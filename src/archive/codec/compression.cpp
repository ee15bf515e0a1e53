#include "archive/codec/compression.h"

#include <zstd.h>

#include <algorithm>
#include <array>
#include <memory>

#include "archive/codec/byte_masks.h"

namespace effarchive {
namespace {

// A stream is its size and then a string: the bytes themselves if the sizes agree, else this mark and the parts of a
// Masked, else a zstd frame.
constexpr std::string_view kMaskedMark = "S";
constexpr std::size_t kLargestStream = std::size_t{1} << 30;

using Compressor = std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)>;

// 0 leaves a parameter to zstd.
Compressor MakeCompressor(int shortest_match, int table_bits) {
  Compressor compressor(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(compressor.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(compressor.get(), ZSTD_c_minMatch, shortest_match);
  ZSTD_CCtx_setParameter(compressor.get(), ZSTD_c_hashLog, table_bits);
  return compressor;
}

// The low bytes of measurements are noise. A sample shows that for far less than zstd spends to find it out.
bool LooksRandom(std::string_view raw) {
  constexpr std::size_t kSample = 256;
  if (raw.size() < 2 * kSample) return false;
  std::array<std::uint8_t, 256> seen{};
  const std::size_t stride = raw.size() / kSample;
  for (std::size_t i = 0; i < kSample; ++i) seen[static_cast<std::uint8_t>(raw[i * stride])] = 1;
  return std::ranges::count(seen, 1) > 135;  // Uniform bytes give 162 on average.
}

// Without a compressor, as it is.
void WriteFrame(ByteWriter& out, std::string_view raw, ZSTD_CCtx* compressor, Favour favour) {
  thread_local std::string packed;
  out.Varint(raw.size());
  if (compressor && !LooksRandom(raw)) {
    packed.resize(std::max(packed.size(), ZSTD_compressBound(raw.size())));
    const std::size_t size = ZSTD_compress2(compressor, packed.data(), packed.size(), raw.data(), raw.size());
    if (size < (favour == Favour::kSize ? raw.size() : raw.size() / 5)) return out.String({packed.data(), size});
  }
  out.String(raw);
}

std::string_view ReadFrame(std::size_t size, std::string_view stored, std::string& storage) {
  if (stored.size() == size) return stored;
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  Require(size <= kLargestStream && size == ZSTD_getFrameContentSize(stored.data(), stored.size()),
          "a stream's size is wrong");
  storage.resize(size);
  Require(ZSTD_decompressDCtx(context.get(), storage.data(), size, stored.data(), stored.size()) == size,
          "a stream does not decompress");
  return storage;
}

}  // namespace

void WriteCompressed(ByteWriter& out, std::string_view raw, Favour favour) {
  constexpr std::size_t kSmallestWorthCompressing = 64;
  thread_local const Compressor compressor = MakeCompressor(0, 0);
  WriteFrame(out, raw, raw.size() >= kSmallestWorthCompressing ? compressor.get() : nullptr, favour);
}

void WriteMasked(ByteWriter& out, std::string_view raw, Favour favour) {
  // What is left has few repeats, so zstd is there for its Huffman codes, whose table takes long to make.
  constexpr std::size_t kSmallestWorthCoding = 640;
  thread_local const Compressor compressor = MakeCompressor(7, 6);
  thread_local Masked<std::string> storage;
  thread_local ByteWriter stream;
  const auto coder_for = [&](std::string_view bytes) {
    return favour == Favour::kSize && bytes.size() >= kSmallestWorthCoding ? compressor.get() : nullptr;
  };

  const auto [modes, masks, kept] = Mask(raw, storage);
  constexpr std::size_t kMostFraming = 32;
  if (modes.size() + masks.size() + kept.size() + kMostFraming >= raw.size() - raw.size() / 16)
    return WriteFrame(out, raw, coder_for(raw), favour);
  stream.Clear();
  stream.Raw(kMaskedMark);
  stream.String(modes);
  stream.String(masks);
  WriteFrame(stream, kept, coder_for(kept), favour);
  out.Varint(raw.size());
  out.String(stream.bytes());
}

std::string_view ReadCompressed(ByteReader& in, std::string& storage) {
  const std::size_t size = in.Varint();
  const std::string_view stored = in.String();
  if (stored.size() == size || !stored.starts_with(kMaskedMark)) return ReadFrame(size, stored, storage);

  thread_local std::string kept_storage;
  ByteReader parts(stored.substr(kMaskedMark.size()));
  Masked<std::string_view> masked{.modes = parts.String(), .masks = parts.String()};
  const std::size_t kept_size = parts.Varint();
  masked.kept = ReadFrame(kept_size, parts.String(), kept_storage);
  Unmask(masked, size, storage);
  return storage;
}

}  // namespace effarchive
