// Between a column of Numbers and what is stored of it: how far each is from its prediction.
#pragma once

#include "archive/codec/schema.h"
#include "archive/codec/tile_columns.h"

namespace effarchive {

// `previous` is the column's last known value, carried from one tile to the next.
void SubtractPredictions(const StoredColumn& column, const TileColumns& rows, const TileColumns& anchors,
                         std::uint64_t& previous, Tile& differences);
void AddPredictions(const StoredColumn& column, const Tile& differences, const TileColumns& anchors,
                    std::uint64_t& previous, TileColumns& rows);

inline const TileValues& ValuesOf(Predictor::Operand operand, const TileColumns& rows, const TileColumns& anchors) {
  return (operand.is_of_anchor ? anchors : rows).At(operand.offset);
}

// A text is predicted to be a copy of another, or else to be empty.
inline const TileValues& PredictTexts(const Predictor& predictor, const TileColumns& rows, const TileColumns& anchors) {
  return predictor.rule == Predictor::Rule::kNone ? kBlankTile : ValuesOf(predictor.a, rows, anchors);
}

}  // namespace effarchive
