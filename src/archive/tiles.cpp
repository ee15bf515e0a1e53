#include "archive/tiles.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace effarchive {
namespace {

static_assert(std::endian::native == std::endian::little, "archives hold little-endian words");

// A tile's header is a byte of these flags and its width; a shift if it has a width; and `present` if some are.
constexpr std::uint8_t kWidthBits = 0x0f, kHasSign = 0x10, kAllPresent = 0x20, kSomePresent = 0x40;

}  // namespace

void TileWriter::Add(Tile& tile) {
  std::array<TilePlane, 8> planes;
  const Packing packing = PackTile(tile.values, planes);
  const std::uint8_t presence = tile.present == ~std::uint64_t{0} ? kAllPresent : tile.present != 0 ? kSomePresent : 0;
  headers_.push_back(static_cast<char>(presence | (packing.has_sign ? kHasSign : 0) | packing.width));
  if (packing.width > 0) headers_.push_back(static_cast<char>(packing.shift));
  if (presence == kSomePresent) headers_.append(reinterpret_cast<const char*>(&tile.present), sizeof tile.present);
  for (int plane = 0; plane < packing.width; ++plane) planes_[plane].append(planes[plane].data(), kTileSize);
}

void TileWriter::Write(ByteWriter& out, Favour favour) const {
  const auto used = std::ranges::count_if(planes_, [](const std::string& plane) { return !plane.empty(); });
  out.Varint(used);
  WriteCompressed(out, headers_, favour);
  for (std::ptrdiff_t plane = 0; plane < used; ++plane) WriteCompressed(out, planes_[plane], favour);
}

void TileWriter::Clear() {
  headers_.clear();
  for (std::string& plane : planes_) plane.clear();
}

TileReader::TileReader(ByteReader& in) {
  const std::size_t used = in.Varint();
  Require(used <= planes_.size(), "a column is too wide");
  headers_.bytes = ByteReader(ReadCompressed(in, headers_.storage));
  for (std::size_t i = 0; i < used; ++i) planes_[i].bytes = ByteReader(ReadCompressed(in, planes_[i].storage));
}

void TileReader::Next(Tile& tile) {
  const auto flags = static_cast<std::uint8_t>(headers_.bytes.Raw(1).front());
  Packing packing{.width = static_cast<std::uint8_t>(flags & kWidthBits), .has_sign = (flags & kHasSign) != 0};
  if (packing.width > 0) packing.shift = headers_.bytes.Raw(1).front();
  Require(packing.width <= planes_.size() && packing.shift < 64, "a tile is too wide");
  tile.present = flags & kAllPresent ? ~std::uint64_t{0} : 0;
  if (flags & kSomePresent) std::memcpy(&tile.present, headers_.bytes.Raw(8).data(), 8);

  std::array<const char*, 8> planes{};
  for (int plane = 0; plane < packing.width; ++plane) planes[plane] = planes_[plane].bytes.Raw(kTileSize).data();
  UnpackTile(packing, planes, tile.values);
}

}  // namespace effarchive
