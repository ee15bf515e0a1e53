#include "archive/codec/row_decoder.h"

#include <fmt/format.h>

#include <algorithm>

#include "archive/codec/predictors.h"

namespace effarchive {
namespace {

// Several share a word, a byte each.
void DecodeEnumeration(const StoredColumn& stored, const TileValues& codes, TileValues& words) {
  if (const std::uint64_t code = std::ranges::max(codes); code > stored.highest)
    throw NewerError(fmt::format("its column '{}' has the code {}, which this one does not know", stored.name, code));
  const std::size_t shift = 8 * (stored.offset % kWordSize);
  for (std::size_t i = 0; i < kTileSize; ++i)
    words[i] = (words[i] & ~(std::uint64_t{0xff} << shift)) | codes[i] << shift;
}

}  // namespace

RowDecoder::RowDecoder(const Schema& schema, ByteReader& in, TextPool& texts,
                       const std::function<bool(const StoredColumn&)>& is_wanted)
    : size_(in.Varint()) {
  for (std::string_view name = in.String(); !name.empty(); name = in.String()) {
    ByteReader payload(in.String());
    const auto stored = std::ranges::find(schema, name, &StoredColumn::name);
    if (stored == schema.end())
      throw NewerError(fmt::format("it has the column '{}', which this one does not know", name));
    Require(columns_.size() < schema.size(), "a column is there twice");
    if (is_wanted && !is_wanted(*stored)) continue;
    Column& column = columns_.emplace_back(*stored, payload);
    row_words_ |= WordAt(stored->offset);
    if (std::string storage; stored->type == StoredColumn::Type::kText)
      column.dictionary = DictionaryReader(ReadCompressed(payload, storage), texts);
  }
}

void RowDecoder::Decode(TileColumns& rows, const TileColumns& anchors) {
  Tile tile;
  for (Column& column : columns_) {
    const StoredColumn& stored = column.stored;
    column.tiles.Next(tile);
    switch (stored.type) {
      case StoredColumn::Type::kNumber:
        AddPredictions(stored, tile, anchors, column.previous, rows);
        break;
      case StoredColumn::Type::kText:
        column.dictionary.Decode(tile.values, PredictTexts(stored.predictor, rows, anchors), rows.At(stored.offset));
        break;
      case StoredColumn::Type::kEnumeration:
        DecodeEnumeration(stored, tile.values, rows.At(stored.offset));
        break;
    }
  }
}

}  // namespace effarchive
