// The loops over every value of a tile, in whichever vector instructions the processor has.
#pragma once

#include <array>
#include <cstdint>

namespace effarchive {

inline constexpr std::size_t kTileSize = 64;
// Signed, in two's complement.
using TileValues = std::array<std::uint64_t, kTileSize>;
using TilePlane = std::array<char, kTileSize>;

inline constexpr TileValues kBlankTile{};
// Sets of a tile's rows have a bit for each.
inline constexpr std::uint64_t kAllRows = ~std::uint64_t{0};

struct Tile {
  alignas(64) TileValues values;  // 0 where absent.
  std::uint64_t present;
};

// Four bytes in all, so that it is passed in a register.
struct alignas(4) Packing {
  std::uint8_t width = 0;  // Bytes per value, and so planes.
  std::uint8_t shift = 0;  // Low bits that are zero in every value, as in sizes, which are multiples of 1,024.
  bool has_sign = false;   // Which is then the lowest bit.
};

// Makes the values as narrow as they can be, and spreads their bytes over the planes. It overwrites the values.
Packing PackTile(TileValues& values, std::array<TilePlane, 8>& planes);
void UnpackTile(Packing packing, const std::array<const char*, 8>& planes, TileValues& values);

// Of kTileSize values each.
std::uint64_t RowsThatDiffer(const std::uint64_t* a, const std::uint64_t* b);
std::uint64_t RowsLikeTheOneBefore(const TileValues& values);

}  // namespace effarchive
