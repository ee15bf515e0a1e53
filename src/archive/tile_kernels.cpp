#include "archive/tile_kernels.h"

#include <bit>

#include "model/vector_dispatch.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "archive/tile_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace effarchive::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

HWY_INLINE std::uint64_t UnionOf(const TileValues& values) {
  std::uint64_t bits = 0;
  for (const std::uint64_t value : values) bits |= value;
  return bits;
}

Packing PackTile(TileValues& values, std::array<TilePlane, 8>& planes) {
  std::uint64_t bits = UnionOf(values);
  if (bits == 0) return {};
  const int shift = std::countr_zero(bits);
  const bool has_sign = bits >> 63;
  int pending_shift = shift;
  if (has_sign) {
    for (std::uint64_t& value : values) {
      const std::uint64_t sign = 0 - (value >> 63);
      value = ((value ^ sign) >> shift) << 1 | (sign & 1);
    }
    bits = UnionOf(values);
    pending_shift = 0;
  }
  const int width = static_cast<int>(std::bit_width(bits >> pending_shift) + 7) / 8;

  // Four planes at a time, since narrowing from 32 bits takes half the work.
  for (int first = 0; first < width; first += 4) {
    std::array<std::uint32_t, kTileSize> halves;
    for (std::size_t i = 0; i < kTileSize; ++i)
      halves[i] = static_cast<std::uint32_t>(values[i] >> pending_shift >> (8 * first));
    for (int plane = first; plane < width && plane < first + 4; ++plane) {
      for (std::size_t i = 0; i < kTileSize; ++i)
        planes[plane][i] = static_cast<char>(halves[i] >> (8 * (plane - first)));
    }
  }
  return {static_cast<std::uint8_t>(width), static_cast<std::uint8_t>(shift), has_sign};
}

void UnpackTile(Packing packing, const std::array<const char*, 8>& planes, TileValues& values) {
  const hn::CappedTag<std::uint32_t, kTileSize> tag;
  const hn::Rebind<std::uint8_t, decltype(tag)> byte_tag;
  std::array<std::array<std::uint32_t, kTileSize>, 2> halves;
  for (int half = 0; half < 2; ++half) {
    for (std::size_t i = 0; i < kTileSize; i += hn::Lanes(tag)) hn::StoreU(hn::Zero(tag), tag, &halves[half][i]);
    for (int plane = 4 * half; plane < packing.width && plane < 4 * half + 4; ++plane) {
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(planes[plane]);
      for (std::size_t i = 0; i < kTileSize; i += hn::Lanes(tag)) {
        const auto part = hn::ShiftLeftSame(hn::PromoteTo(tag, hn::LoadU(byte_tag, bytes + i)), 8 * (plane % 4));
        hn::StoreU(hn::Or(hn::LoadU(tag, &halves[half][i]), part), tag, &halves[half][i]);
      }
    }
  }
  const int shift = packing.shift;
  const int sign_bits = packing.has_sign ? 1 : 0;
  const std::uint64_t kept_bits = ~std::uint64_t{0} << shift;
  for (std::size_t i = 0; i < kTileSize; ++i) {
    const std::uint64_t value = std::uint64_t{halves[1][i]} << 32 | halves[0][i];
    values[i] = (value >> sign_bits << shift) ^ ((0 - (value & sign_bits)) & kept_bits);
  }
}

void UniteBits(std::span<const void* const> rows, std::span<std::uint64_t> any) {
  constexpr std::size_t kRowsAhead = 6, kCacheLine = 64;
  const hn::CappedTag<std::uint64_t, 4> tag;
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto* later = static_cast<const char*>(rows[i + kRowsAhead < rows.size() ? i + kRowsAhead : i]);
    for (std::size_t byte = 0; byte < any.size_bytes(); byte += kCacheLine) __builtin_prefetch(later + byte);
    const auto* words = static_cast<const std::uint64_t*>(rows[i]);
    std::size_t word = 0;
    for (; word + lanes <= any.size(); word += lanes) {
      hn::StoreU(hn::Or(hn::LoadU(tag, &any[word]), hn::LoadU(tag, words + word)), tag, &any[word]);
    }
    for (; word < any.size(); ++word) any[word] |= words[word];
  }
}

}  // namespace effarchive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace effarchive {

Packing PackTile(TileValues& values, std::array<TilePlane, 8>& planes) {
  return EFFARCHIVE_VECTORISED(PackTile)(values, planes);
}

void UnpackTile(Packing packing, const std::array<const char*, 8>& planes, TileValues& values) {
  EFFARCHIVE_VECTORISED(UnpackTile)(packing, planes, values);
}

void UniteBits(std::span<const void* const> rows, std::span<std::uint64_t> any) {
  EFFARCHIVE_VECTORISED(UniteBits)(rows, any);
}

}  // namespace effarchive
#endif
