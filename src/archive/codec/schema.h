// The stored columns of records and of jobs.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "archive/codec/tile_columns.h"
#include "model/job.h"

namespace effarchive {

// What a column's value is expected to be. Only the difference is stored, and that is mostly zero.
struct Predictor {
  enum class Rule : std::uint8_t { kNone, kPreviousRow, kCopy, kWholeSeconds, kSum, kDifference, kProduct };
  // A member of the same row, from an earlier column; or of its anchor, which for a step is its job's record.
  struct Operand {
    std::size_t offset = 0;
    bool is_of_anchor = false;
  };
  Rule rule = Rule::kNone;
  Operand a, b;
};

struct StoredColumn {
  enum class Type : std::uint8_t { kNumber, kText, kEnumeration };

  std::string_view name;
  Type type;
  std::size_t offset;  // Of its member in a row.
  Predictor predictor;
  std::uint8_t highest = 0;  // Of an enumeration.
};

// Names, predictions and codes are a part of the format. An absent column reads as unknown, so one may be added, but
// only with a new kFormatVersion: earlier releases cannot read it.
using Schema = std::vector<StoredColumn>;

// Records are stored kind by kind, in this order, since like values compress best together.
enum class RecordKind : std::uint8_t { kAllocation, kBatchStep, kExternStep, kOtherStep };
const Schema& RecordSchema(RecordKind kind);

// Jobs are stored in several blocks, so that a ranking reads only the first.
inline constexpr std::size_t kJobBlocks = 3;
const std::array<Schema, kJobBlocks>& JobSchemas();

// The members of an anchor from which any column is predicted.
WordSet AnchorWordsOf(const Schema& schema);

// `fields` and those from which they are predicted.
FieldSet WithPredictorOperands(FieldSet fields);

}  // namespace effarchive
