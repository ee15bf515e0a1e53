#include "archive/codec/row_encoder.h"

#include "archive/codec/predictors.h"

namespace effarchive {

RowEncoder::RowEncoder(const Schema& schema) : anchor_words_(AnchorWordsOf(schema)) {
  for (const StoredColumn& stored : schema) {
    columns_.push_back({stored});
    row_words_ |= WordAt(stored.offset);
  }
}

void RowEncoder::Add(std::size_t count, const TileColumns& rows, const TileColumns& anchors) {
  size_ += count;
  for (Column& column : columns_) column.Add(rows, anchors);
}

void RowEncoder::Column::Add(const TileColumns& rows, const TileColumns& anchors) {
  using enum StoredColumn::Type;
  const std::size_t shift = 8 * (stored.offset % kWordSize);
  const std::uint64_t any = rows.any[stored.offset / kWordSize];
  const bool is_blank = (stored.type == kEnumeration ? any >> shift & 0xff : any) == 0;
  if (is_blank && (stored.type == kNumber || stored.predictor.rule == Predictor::Rule::kNone)) return tiles.AddEmpty();
  has_values |= !is_blank;

  const TileValues& words = rows.At(stored.offset);
  Tile tile;
  tile.present = kAllRows;
  switch (stored.type) {
    case kNumber:
      SubtractPredictions(stored, rows, anchors, previous, tile);
      break;
    case kText:
      dictionary.Encode(words, PredictTexts(stored.predictor, rows, anchors), tile.values);
      break;
    case kEnumeration:
      for (std::size_t i = 0; i < kTileSize; ++i) tile.values[i] = words[i] >> shift & 0xff;
      break;
  }
  tiles.Add(tile);
}

void RowEncoder::Write(ByteWriter& out, Favour favour) {
  out.Varint(size_);
  for (const Column& column : columns_) {
    if (!column.has_values) continue;
    payload_.Clear();
    column.tiles.Write(payload_, favour);
    if (column.stored.type == StoredColumn::Type::kText) WriteCompressed(payload_, column.dictionary.strings(), favour);
    out.String(column.stored.name);
    out.String(payload_.bytes());
  }
  out.String("");
}

void RowEncoder::Clear() {
  size_ = 0;
  for (Column& column : columns_) {
    column.tiles.Clear();
    column.dictionary.Clear();
    column.previous = 0;
    column.has_values = false;
  }
}

}  // namespace effarchive
