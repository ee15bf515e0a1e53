// Rows of a struct, stored column by column as a Schema declares them.
#pragma once

#include <deque>
#include <functional>
#include <span>

#include "archive/schema.h"
#include "archive/tiles.h"
#include "model/text.h"

namespace effarchive {

// `anchors` has one for each row, or is empty if the schema guesses from none. A column without a value is left out.
void EncodeRows(const Schema& schema, std::span<const void* const> rows, std::span<const void* const> anchors,
                Favour favour, ByteWriter& out);

// Decodes a tile of rows at a time, so that they stay in the cache from one column to the next.
class RowDecoder {
 public:
  // Takes one EncodeRows from `in`, whose bytes must outlive the decoder.
  RowDecoder(const Schema& schema, ByteReader& in, TextPool& texts,
             const std::function<bool(const StoredColumn&)>& is_wanted = {});

  std::size_t size() const { return size_; }

  // Fills the next rows, kTileSize of them but for the last call. Columns that are absent or not wanted are untouched.
  void Decode(std::span<void* const> rows, std::span<const void* const> anchors = {});

 private:
  struct Column {
    Column(const StoredColumn& declared, ByteReader& in) : stored(declared), tiles(in) {}
    const StoredColumn& stored;
    TileReader tiles;
    std::vector<Text> dictionary;
    std::uint64_t previous = 0;
  };

  std::size_t size_;
  std::deque<Column> columns_;
};

}  // namespace effarchive
