#include "archive/tiles.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace effarchive {
namespace {

static_assert(std::endian::native == std::endian::little, "archives hold little-endian words");

// A tile's header is a byte of these flags and its width; a shift if it has a width; and `present` if some are.
constexpr std::uint8_t kWidthBits = 0x0f, kZigzag = 0x10, kAllPresent = 0x20, kSomePresent = 0x40;

std::uint64_t UnionOf(const Tile& tile) {
  std::uint64_t bits = 0;
  for (const std::uint64_t value : tile.values) bits |= value;
  return bits;
}

}  // namespace

void TileWriter::Add(Tile& tile) {
  std::uint8_t flags = tile.present == ~std::uint64_t{0} ? kAllPresent : tile.present != 0 ? kSomePresent : 0;
  std::uint64_t bits = UnionOf(tile);
  // Sizes are multiples of 1,024, so their low bits need not be stored.
  const int shift = bits == 0 ? 0 : std::countr_zero(bits);
  if (bits >> 63) {
    flags |= kZigzag;
    for (std::uint64_t& value : tile.values) {
      const std::uint64_t sign = 0 - (value >> 63);
      value = ((value ^ sign) >> shift) << 1 | (sign & 1);
    }
    bits = UnionOf(tile);
  } else if (shift > 0) {
    for (std::uint64_t& value : tile.values) value >>= shift;
    bits >>= shift;
  }
  const int width = static_cast<int>(std::bit_width(bits) + 7) / 8;

  headers_.push_back(static_cast<char>(flags | width));
  if (width > 0) headers_.push_back(static_cast<char>(shift));
  if (flags & kSomePresent) headers_.append(reinterpret_cast<const char*>(&tile.present), sizeof tile.present);
  for (int plane = 0; plane < width; ++plane) {
    std::array<char, kTileSize> bytes;
    for (std::size_t i = 0; i < kTileSize; ++i) bytes[i] = static_cast<char>(tile.values[i] >> (8 * plane));
    planes_[plane].append(bytes.data(), bytes.size());
  }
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
  const std::size_t width = flags & kWidthBits;
  const int shift = width > 0 ? static_cast<std::uint8_t>(headers_.bytes.Raw(1).front()) : 0;
  Require(width <= planes_.size() && shift < 64, "a tile is too wide");
  tile.present = flags & kAllPresent ? ~std::uint64_t{0} : 0;
  if (flags & kSomePresent) std::memcpy(&tile.present, headers_.bytes.Raw(8).data(), 8);

  tile.values.fill(0);
  for (std::size_t plane = 0; plane < width; ++plane) {
    std::array<std::uint8_t, kTileSize> bytes;
    std::memcpy(bytes.data(), planes_[plane].bytes.Raw(kTileSize).data(), kTileSize);
    for (std::size_t i = 0; i < kTileSize; ++i) tile.values[i] |= std::uint64_t{bytes[i]} << (8 * plane);
  }
  if (flags & kZigzag) {
    const std::uint64_t kept_bits = ~std::uint64_t{0} << shift;
    for (std::uint64_t& value : tile.values) value = ((value >> 1) << shift) ^ ((0 - (value & 1)) & kept_bits);
  } else if (shift > 0) {
    for (std::uint64_t& value : tile.values) value <<= shift;
  }
}

}  // namespace effarchive
