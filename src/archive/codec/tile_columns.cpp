#include "archive/codec/tile_columns.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/vector_dispatch.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "archive/codec/tile_columns.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace effarchive::HWY_NAMESPACE {

// The compiler's own vectors, since Highway's baseline has none of a fixed size.
using Quad [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = std::uint64_t;

HWY_INLINE const Quad* QuadAt(const void* row, std::size_t word) {
  return reinterpret_cast<const Quad*>(static_cast<const std::uint64_t*>(row) + word);
}

// Writes the first words of the four sources to `target`, their second words a `stride` further on, and so forth.
HWY_INLINE void Transpose(const Quad* a, const Quad* b, const Quad* c, const Quad* d, void* target,
                          std::size_t stride) {
  const Quad even_ab = __builtin_shufflevector(*a, *b, 0, 4, 2, 6);
  const Quad odd_ab = __builtin_shufflevector(*a, *b, 1, 5, 3, 7);
  const Quad even_cd = __builtin_shufflevector(*c, *d, 0, 4, 2, 6);
  const Quad odd_cd = __builtin_shufflevector(*c, *d, 1, 5, 3, 7);
  auto* bytes = static_cast<char*>(target);
  *reinterpret_cast<Quad*>(bytes) = __builtin_shufflevector(even_ab, even_cd, 0, 1, 4, 5);
  *reinterpret_cast<Quad*>(bytes + stride) = __builtin_shufflevector(odd_ab, odd_cd, 0, 1, 4, 5);
  *reinterpret_cast<Quad*>(bytes + 2 * stride) = __builtin_shufflevector(even_ab, even_cd, 2, 3, 6, 7);
  *reinterpret_cast<Quad*>(bytes + 3 * stride) = __builtin_shufflevector(odd_ab, odd_cd, 2, 3, 6, 7);
}

// Removes four neighbouring words from a set, and returns the first. They never reach past the set's highest.
HWY_INLINE std::size_t TakeQuad(WordSet& words) {
  const int first = std::max(0, std::min(std::countr_zero(words), 60 - std::countl_zero(words)));
  words &= ~(WordSet{0xf} << first);
  return first;
}

void GatherTile(const std::array<const void*, kTileSize>& rows, WordSet wanted, TileColumns& tile) {
  while (wanted != 0) {
    const std::size_t word = TakeQuad(wanted);
    Quad any{};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kTileSize; i += 4) {
      const Quad *a = QuadAt(rows[i], word), *b = QuadAt(rows[i + 1], word);
      const Quad *c = QuadAt(rows[i + 2], word), *d = QuadAt(rows[i + 3], word);
      any |= *a | *b | *c | *d;
      Transpose(a, b, c, d, &tile.words[word][i], sizeof(TileValues));
    }
    std::memcpy(&tile.any[word], &any, sizeof any);
  }
}

void ScatterTile(const TileColumns& tile, char* first_row, std::size_t row_size, WordSet wanted) {
  while (wanted != 0) {
    const std::size_t word = TakeQuad(wanted);
    const TileValues* columns = &tile.words[word];
    for (std::size_t i = 0; i < kTileSize; i += 4) {
      Transpose(QuadAt(&columns[0], i), QuadAt(&columns[1], i), QuadAt(&columns[2], i), QuadAt(&columns[3], i),
                first_row + i * row_size + word * kWordSize, row_size);
    }
  }
}

}  // namespace effarchive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace effarchive {

void TileColumns::Gather(std::span<const void* const> rows, WordSet wanted) {
  static constexpr std::array<std::uint64_t, kMostWords> kBlankRow{};
  std::array<const void*, kTileSize> whole_tile;
  std::fill(std::ranges::copy(rows, whole_tile.begin()).out, whole_tile.end(), &kBlankRow);
  EFFARCHIVE_VECTORISED(GatherTile)(whole_tile, wanted, *this);
}

void TileColumns::Scatter(void* first_row, std::size_t row_size, WordSet wanted) const {
  EFFARCHIVE_VECTORISED(ScatterTile)(*this, static_cast<char*>(first_row), row_size, wanted);
}

}  // namespace effarchive
#endif
