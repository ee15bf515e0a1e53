#include "archive/codec/tile_kernels.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/vector_dispatch.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "archive/codec/tile_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "base/vector_masks.h"

HWY_BEFORE_NAMESPACE();
namespace effarchive::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

HWY_INLINE std::uint64_t UnionOf(const TileValues& values) {
  std::uint64_t bits = 0;
  for (const std::uint64_t value : values) bits |= value;
  return bits;
}

// Puts four neighbouring bytes of each value, from its bit `lowest` on, into as many planes, or into the first `count`.
HWY_INLINE void Spread(const TileValues& values, int lowest, TilePlane* planes, [[maybe_unused]] int count) {
#if HWY_TARGET == HWY_AVX3_DL
  static constexpr auto kPicks = [] {
    std::array<std::uint8_t, 64> picks{};
    for (std::size_t i = 0; i < picks.size(); ++i) picks[i] = i % 16 * 8 + i / 16;
    return picks;
  }();
  const hn::Full512<std::uint64_t> tag;
  const auto load = [&](std::size_t i) HWY_ATTR { return hn::ShiftRightSame(hn::LoadU(tag, &values[i]), lowest).raw; };
  for (std::size_t i = 0; i < kTileSize; i += 16) {
    const auto bytes = _mm512_permutex2var_epi8(load(i), _mm512_loadu_si512(&kPicks), load(i + 8));
    for (int plane = 0; plane < 4; ++plane)
      std::memcpy(&planes[plane][i], reinterpret_cast<const char*>(&bytes) + 16 * plane, 16);
  }
#else
  std::array<std::uint32_t, kTileSize> halves;  // Narrowing from 32 bits takes half the work.
  for (std::size_t i = 0; i < kTileSize; ++i) halves[i] = static_cast<std::uint32_t>(values[i] >> lowest);
  for (int plane = 0; plane < std::min(count, 4); ++plane) {
    for (std::size_t i = 0; i < kTileSize; ++i) planes[plane][i] = static_cast<char>(halves[i] >> (8 * plane));
  }
#endif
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
  for (int first = 0; first < width; first += 4)
    Spread(values, pending_shift + 8 * first, &planes[first], width - first);
  return {static_cast<std::uint8_t>(width), static_cast<std::uint8_t>(shift), has_sign};
}

template <int kWidth>
HWY_INLINE void JoinPlanes(Packing packing, const std::array<const char*, 8>& planes, std::uint64_t* values) {
  const hn::CappedTag<std::uint64_t, 4> tag;
  const hn::Rebind<std::uint32_t, decltype(tag)> half_tag;
  const hn::CappedTag<std::uint32_t, 8> wide_tag;
  const hn::Rebind<std::uint8_t, decltype(wide_tag)> byte_tag;
  const int shift = packing.has_sign ? 0 : packing.shift;
  std::array<std::array<std::uint32_t, kTileSize>, 2> halves;
  for (int first = 0; first < kWidth; first += 4) {
    for (std::size_t i = 0; i < kTileSize; i += hn::Lanes(wide_tag)) {
      auto half = hn::Zero(wide_tag);
      for (int plane = std::min(kWidth, first + 4) - 1; plane >= first; --plane) {
        const auto bytes = hn::LoadU(byte_tag, reinterpret_cast<const std::uint8_t*>(planes[plane]) + i);
        half = hn::Or(hn::ShiftLeft<8>(half), hn::PromoteTo(wide_tag, bytes));
      }
      hn::StoreU(half, wide_tag, &halves[first / 4][i]);
    }
  }
  for (std::size_t i = 0; i < kTileSize; i += hn::Lanes(tag)) {
    auto value = hn::PromoteTo(tag, hn::LoadU(half_tag, &halves[0][i]));
    if (kWidth > 4) value = hn::Or(value, hn::ShiftLeft<32>(hn::PromoteTo(tag, hn::LoadU(half_tag, &halves[1][i]))));
    hn::StoreU(hn::ShiftLeftSame(value, shift), tag, values + i);
  }
}

template <int kWidth = 1>
HWY_INLINE void JoinPlanesOfAnyWidth(Packing packing, const std::array<const char*, 8>& planes, std::uint64_t* values) {
  if (packing.width == kWidth) return JoinPlanes<kWidth>(packing, planes, values);
  if constexpr (kWidth < 8) JoinPlanesOfAnyWidth<kWidth + 1>(packing, planes, values);
}

void UnpackTile(Packing packing, const std::array<const char*, 8>& planes, TileValues& values) {
  if (packing.width == 0) {
    const hn::CappedTag<std::uint64_t, 4> tag;
    for (std::size_t i = 0; i < kTileSize; i += hn::Lanes(tag)) hn::StoreU(hn::Zero(tag), tag, &values[i]);
    return;
  }
  JoinPlanesOfAnyWidth(packing, std::array(planes), values.data());
  if (!packing.has_sign) return;
  const int shift = packing.shift;
  for (std::uint64_t& value : values) value = (value >> 1 ^ (0 - (value & 1))) << shift;
}

// Among the first `kCount`.
template <std::size_t kCount>
HWY_INLINE std::uint64_t EqualRows(const std::uint64_t* a, const std::uint64_t* b) {
  const hn::ScalableTag<std::uint64_t> tag;
  std::uint64_t rows = 0;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kCount; i += hn::Lanes(tag)) {
    const std::size_t at = std::min(i, kCount - hn::Lanes(tag));
    rows |= BitsOf(tag, hn::Eq(hn::LoadU(tag, a + at), hn::LoadU(tag, b + at))) << at;
  }
  return rows;
}

std::uint64_t RowsThatDiffer(const std::uint64_t* a, const std::uint64_t* b) { return ~EqualRows<kTileSize>(a, b); }

std::uint64_t RowsLikeTheOneBefore(const TileValues& values) {
  return EqualRows<kTileSize - 1>(values.data(), values.data() + 1) << 1;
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

std::uint64_t RowsThatDiffer(const std::uint64_t* a, const std::uint64_t* b) {
  return EFFARCHIVE_VECTORISED(RowsThatDiffer)(a, b);
}

std::uint64_t RowsLikeTheOneBefore(const TileValues& values) {
  return EFFARCHIVE_VECTORISED(RowsLikeTheOneBefore)(values);
}

}  // namespace effarchive
#endif
