// Stores rows of a struct column by column, as a Schema declares them.
#pragma once

#include <vector>

#include "archive/codec/dictionary.h"
#include "archive/codec/schema.h"
#include "archive/codec/tile_columns.h"
#include "archive/codec/tiles.h"

namespace effarchive {

class RowEncoder {
 public:
  explicit RowEncoder(const Schema& schema);

  std::size_t size() const { return size_; }
  // What must have been gathered for Add.
  WordSet row_words() const { return row_words_; }
  WordSet anchor_words() const { return anchor_words_; }

  // `count` is kTileSize, but for the last call. The rows' texts must last until Write.
  void Add(std::size_t count, const TileColumns& rows, const TileColumns& anchors);
  // A column without a value is left out.
  void Write(ByteWriter& out, Favour favour);
  // Keeps its memory for the next rows.
  void Clear();

 private:
  struct Column {
    void Add(const TileColumns& rows, const TileColumns& anchors);

    const StoredColumn& stored;
    TileWriter tiles;
    DictionaryWriter dictionary;
    std::uint64_t previous = 0;
    bool has_values = false;
  };

  std::vector<Column> columns_;
  WordSet row_words_ = 0, anchor_words_ = 0;
  std::size_t size_ = 0;
  ByteWriter payload_;
};

}  // namespace effarchive
