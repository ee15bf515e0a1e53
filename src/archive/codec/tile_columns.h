// A tile of rows turned on its side, so that one vector instruction works on the same member of several rows.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "archive/codec/tile_kernels.h"

namespace effarchive {

// A bit for each eight-byte word of a row.
using WordSet = std::uint64_t;
inline constexpr std::size_t kWordSize = 8;
constexpr WordSet WordAt(std::size_t offset) { return WordSet{1} << offset / kWordSize; }

// Members are named by their offset in a row. Words are moved four at a time, so some beside the wanted ones are too.
struct TileColumns {
  static constexpr std::size_t kMostWords = 64;  // As many as a WordSet has bits.

  TileValues& At(std::size_t offset) { return words[offset / kWordSize]; }
  const TileValues& At(std::size_t offset) const { return words[offset / kWordSize]; }

  // From up to kTileSize rows. The rest of the tile is blank.
  void Gather(std::span<const void* const> rows, WordSet wanted);
  // Into kTileSize rows that lie side by side.
  void Scatter(void* first_row, std::size_t row_size, WordSet wanted) const;

  alignas(64) std::array<TileValues, kMostWords> words{};
  std::array<std::uint64_t, kMostWords> any{};  // Each bit that is set in any of the gathered rows.
};

}  // namespace effarchive
