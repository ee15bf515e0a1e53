// A column of integers, 64 at a time. Each tile takes as many bytes per value as its largest needs, and the first
// bytes of all values, the second bytes and so on are compressed apart, since they differ greatly in how much they
// vary.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "archive/codec/compression.h"
#include "archive/codec/tile_kernels.h"

namespace effarchive {

class TileWriter {
 public:
  // Overwrites the tile's values.
  void Add(Tile& tile);
  void AddEmpty() { headers_.push_back(0); }
  void Write(ByteWriter& out, Favour favour) const;
  void Clear();

 private:
  std::string headers_;
  std::uint8_t last_shift_ = 0;
  std::array<std::vector<TilePlane>, 8> planes_;
};

class TileReader {
 public:
  explicit TileReader(ByteReader& in);
  TileReader(const TileReader&) = delete;
  TileReader& operator=(const TileReader&) = delete;

  void Next(Tile& tile);

 private:
  struct Stream {
    std::string storage;
    ByteReader bytes{{}};
  };
  Stream headers_;
  std::uint8_t last_shift_ = 0;
  std::array<Stream, 8> planes_;
};

}  // namespace effarchive
