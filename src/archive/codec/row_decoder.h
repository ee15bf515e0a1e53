// Reads what a RowEncoder wrote, a tile at a time, so that the rows stay in the cache from one column to the next.
#pragma once

#include <deque>
#include <functional>

#include "archive/codec/dictionary.h"
#include "archive/codec/schema.h"
#include "archive/codec/tile_columns.h"
#include "archive/codec/tiles.h"

namespace effarchive {

class RowDecoder {
 public:
  // The bytes of `in` must outlive the decoder.
  RowDecoder(const Schema& schema, ByteReader& in, TextPool& texts,
             const std::function<bool(const StoredColumn&)>& is_wanted = {});

  std::size_t size() const { return size_; }
  // Of the columns that are wanted and not absent. Decode leaves the others untouched, so they should start blank.
  WordSet row_words() const { return row_words_; }

  void Decode(TileColumns& rows, const TileColumns& anchors);

 private:
  struct Column {
    Column(const StoredColumn& declared, ByteReader& in) : stored(declared), tiles(in) {}
    const StoredColumn& stored;
    TileReader tiles;
    DictionaryReader dictionary;
    std::uint64_t previous = 0;
  };

  std::size_t size_;
  std::deque<Column> columns_;
  WordSet row_words_ = 0;
};

}  // namespace effarchive
