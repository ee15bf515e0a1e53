// The loops over every value of a tile, in whichever vector instructions the processor has.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace effarchive {

inline constexpr std::size_t kTileSize = 64;
// Signed, in two's complement.
using TileValues = std::array<std::uint64_t, kTileSize>;
using TilePlane = std::array<char, kTileSize>;

struct Packing {
  std::uint8_t width = 0;  // Bytes per value, and so planes.
  std::uint8_t shift = 0;  // Low bits that are zero in every value, as in sizes, which are multiples of 1,024.
  bool has_sign = false;   // Which is then the lowest bit.
};

// Makes the values as narrow as they can be, and spreads their bytes over the planes. It overwrites the values.
Packing PackTile(TileValues& values, std::array<TilePlane, 8>& planes);
void UnpackTile(Packing packing, const std::array<const char*, 8>& planes, TileValues& values);

// Sets in `any` each bit that is set in any of the rows, whose size it has.
void UniteBits(std::span<const void* const> rows, std::span<std::uint64_t> any);

}  // namespace effarchive
