#include "archive/codec/predictors.h"

#include <bit>

#include "base/vector_dispatch.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "archive/codec/predictors.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace effarchive::HWY_NAMESPACE {

// Whether a value is known is too irregular to branch on, so these work with masks of all bits or none.
HWY_INLINE std::uint64_t MaskIfKnown(std::uint64_t word) { return 0 - std::uint64_t{word != 0}; }
HWY_INLINE std::uint64_t MaskIfPresent(std::uint64_t present, std::uint64_t i) { return 0 - (present >> i & 1); }
HWY_INLINE std::uint64_t ValueIn(std::uint64_t word) { return word ^ std::bit_cast<std::uint64_t>(Number(0)); }
HWY_INLINE std::uint64_t WordOf(std::uint64_t value) { return value ^ std::bit_cast<std::uint64_t>(Number(0)); }

// Calls `use` with a function from a row's position to its prediction, so that each rule gets a loop of its own.
// The arithmetic wraps, which the difference that is stored undoes.
HWY_INLINE void WithPredictor(const Predictor& predictor, const TileColumns& rows, const TileColumns& anchors,
                              auto use) {
  const auto operand = [&](Predictor::Operand place) {
    return [words = ValuesOf(place, rows, anchors).data()](std::size_t i) {
      return ValueIn(words[i]) & MaskIfKnown(words[i]);
    };
  };
  const auto a = operand(predictor.a);
  const auto b = operand(predictor.b);
  switch (predictor.rule) {
    case Predictor::Rule::kCopy:
      return use(a);
    case Predictor::Rule::kWholeSeconds:
      return use([=](std::size_t i) { return a(i) / 1000 * 1000; });
    case Predictor::Rule::kSum:
      return use([=](std::size_t i) { return a(i) + b(i); });
    case Predictor::Rule::kDifference:
      return use([=](std::size_t i) { return a(i) - b(i); });
    case Predictor::Rule::kProduct:
      return use([=](std::size_t i) { return a(i) * b(i); });
    default:
      return use([](std::size_t) { return std::uint64_t{0}; });
  }
}

void SubtractPredictions(const StoredColumn& column, const TileColumns& rows, const TileColumns& anchors,
                         std::uint64_t& previous, Tile& differences) {
  const std::uint64_t* words = rows.At(column.offset).data();
  std::uint64_t* out = differences.values.data();
  differences.present = effarchive::RowsThatDiffer(words, kBlankTile.data());
  if (column.predictor.rule != Predictor::Rule::kPreviousRow) {
    return WithPredictor(column.predictor, rows, anchors, [&](auto predictor) {
      for (std::size_t i = 0; i < kTileSize; ++i) out[i] = (ValueIn(words[i]) - predictor(i)) & MaskIfKnown(words[i]);
    });
  }
  std::uint64_t last = WordOf(previous);
  if (differences.present == kAllRows) {
    out[0] = words[0] - last;
    for (std::size_t i = 1; i < kTileSize; ++i) out[i] = words[i] - words[i - 1];
    last = words[kTileSize - 1];
  } else {
    for (std::size_t i = 0; i < kTileSize; ++i) {
      out[i] = (words[i] - last) & MaskIfKnown(words[i]);
      last += out[i];
    }
  }
  previous = ValueIn(last);
}

void AddPredictions(const StoredColumn& column, const Tile& differences, const TileColumns& anchors,
                    std::uint64_t& previous, TileColumns& rows) {
  const std::uint64_t* in = differences.values.data();
  const std::uint64_t present = differences.present;
  std::uint64_t* words = rows.At(column.offset).data();
  if (column.predictor.rule == Predictor::Rule::kPreviousRow) {
    std::uint64_t last = WordOf(previous);
    for (std::size_t i = 0; i < kTileSize; ++i) words[i] = last += in[i];
    previous = ValueIn(last);
  } else {
    WithPredictor(column.predictor, rows, anchors, [&](auto predictor) {
      for (std::size_t i = 0; i < kTileSize; ++i) words[i] = WordOf(in[i] + predictor(i));
    });
  }
  if (present == kAllRows) return;
  for (std::size_t i = 0; i < kTileSize; ++i) words[i] &= MaskIfPresent(present, i);
}

}  // namespace effarchive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace effarchive {

void SubtractPredictions(const StoredColumn& column, const TileColumns& rows, const TileColumns& anchors,
                         std::uint64_t& previous, Tile& differences) {
  EFFARCHIVE_VECTORISED(SubtractPredictions)(column, rows, anchors, previous, differences);
}

void AddPredictions(const StoredColumn& column, const Tile& differences, const TileColumns& anchors,
                    std::uint64_t& previous, TileColumns& rows) {
  EFFARCHIVE_VECTORISED(AddPredictions)(column, differences, anchors, previous, rows);
}

}  // namespace effarchive
#endif
