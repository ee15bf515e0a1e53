// Between a column of Numbers and what is stored of it: how far each is from its guess.
#pragma once

#include "archive/schema.h"
#include "archive/tile_columns.h"

namespace effarchive {

// `previous` is the column's last known value, carried from one tile to the next.
void SubtractGuesses(const StoredColumn& column, const TileColumns& rows, const TileColumns& anchors,
                     std::uint64_t& previous, Tile& differences);
void AddGuesses(const StoredColumn& column, const Tile& differences, const TileColumns& anchors,
                std::uint64_t& previous, TileColumns& rows);

inline const TileValues& ValuesOf(Guess::Operand operand, const TileColumns& rows, const TileColumns& anchors) {
  return (operand.is_of_anchor ? anchors : rows).At(operand.offset);
}

// A text is guessed to be a copy of another, or else to be empty.
inline const TileValues& GuessTexts(const Guess& guess, const TileColumns& rows, const TileColumns& anchors) {
  return guess.rule == Guess::Rule::kNone ? kBlankTile : ValuesOf(guess.a, rows, anchors);
}

}  // namespace effarchive
