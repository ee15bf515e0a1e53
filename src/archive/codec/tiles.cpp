#include "archive/codec/tiles.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

namespace effarchive {
namespace {

static_assert(std::endian::native == std::endian::little, "archives hold little-endian words");

// A tile's header is a byte of these flags and its width; a shift if it has a width, unless that is the last tile's;
// and `present` if some are.
constexpr std::uint8_t kWidthBits = 0x0f, kHasSign = 0x10, kAllPresent = 0x20, kSomePresent = 0x40, kSameShift = 0x80;

}  // namespace

void TileWriter::Add(Tile& tile) {
  std::array<TilePlane, 8> planes;
  const Packing packing = PackTile(tile.values, planes);
  const std::uint8_t presence = tile.present == kAllRows ? kAllPresent : tile.present != 0 ? kSomePresent : 0;
  const bool has_same_shift = packing.width == 0 || std::exchange(last_shift_, packing.shift) == packing.shift;
  const int flags = presence | (packing.has_sign ? kHasSign : 0) | (has_same_shift ? kSameShift : 0);
  headers_.push_back(static_cast<char>(flags | packing.width));
  if (!has_same_shift) headers_.push_back(static_cast<char>(packing.shift));
  if (presence == kSomePresent) headers_.append(reinterpret_cast<const char*>(&tile.present), sizeof tile.present);
  for (int plane = 0; plane < packing.width; ++plane) {
    // Hundreds of planes grow by turns, which is more than the processor follows by itself.
    __builtin_prefetch(planes_[plane].emplace_back(planes[plane]).data() + 2 * kTileSize - 1);
  }
}

void TileWriter::Write(ByteWriter& out, Favour favour) const {
  const auto used = std::ranges::count_if(planes_, [](const auto& plane) { return !plane.empty(); });
  out.Varint(used);
  WriteMasked(out, headers_, favour);
  for (const std::vector<TilePlane>& plane : std::span(planes_).first(used))
    WriteMasked(out, {reinterpret_cast<const char*>(plane.data()), plane.size() * kTileSize}, favour);
}

void TileWriter::Clear() {
  headers_.clear();
  last_shift_ = 0;
  for (std::vector<TilePlane>& plane : planes_) plane.clear();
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
  if (packing.width > 0 && !(flags & kSameShift)) last_shift_ = headers_.bytes.Raw(1).front();
  packing.shift = last_shift_;
  Require(packing.width <= std::ssize(planes_) && packing.shift < 64, "a tile is too wide");
  tile.present = flags & kAllPresent ? kAllRows : 0;
  if (flags & kSomePresent) std::memcpy(&tile.present, headers_.bytes.Raw(8).data(), 8);

  std::array<const char*, 8> planes{};
  for (int plane = 0; plane < packing.width; ++plane) planes[plane] = planes_[plane].bytes.Raw(kTileSize).data();
  UnpackTile(packing, planes, tile.values);
}

}  // namespace effarchive
