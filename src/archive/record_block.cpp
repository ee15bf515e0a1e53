#include "archive/record_block.h"

#include <algorithm>
#include <utility>

#include "archive/rows.h"
#include "model/strings.h"

namespace effarchive {
namespace {

constexpr std::array kStepKinds{RecordKind::kBatchStep, RecordKind::kExternStep, RecordKind::kOtherStep};
constexpr std::size_t kMostRecordsInBlock = std::size_t{1} << 26;
constexpr Record kNoAnchor{};

// Its place in kStepKinds.
std::size_t KindOfStep(const Record& step) {
  return SameBytes(step.step.view(), "batch") ? 0 : SameBytes(step.step.view(), "extern") ? 1 : 2;
}

// Each step is anchored to the allocation before it, and stores how many allocations on from the last step's that is.
struct StepGroup {
  std::vector<const void*> rows, anchors;
  ByteWriter anchor_moves;
  std::size_t last_anchor = 0;
};

// Appends a decoder's rows to the batch a tile at a time, so that a false count claims no memory.
void DecodeInto(RecordBatch& batch, RowDecoder& decoder, auto next_anchor) {
  Require(batch.records.size() + decoder.size() <= batch.records.capacity(), "a block's counts disagree");
  std::array<void*, kTileSize> rows{};
  std::array<const void*, kTileSize> anchors{};
  for (std::size_t first = 0; first < decoder.size(); first += kTileSize) {
    const std::size_t count = std::min(kTileSize, decoder.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      rows[i] = &batch.records.emplace_back();
      anchors[i] = next_anchor();
    }
    decoder.Decode(std::span(rows).first(count), anchors);
  }
}

}  // namespace

std::string EncodeRecordBlock(const RecordList& records) {
  std::vector<const void*> allocations;
  std::array<StepGroup, kStepKinds.size()> groups;
  for (const Record* record : records) {
    if (!record->IsStep()) {
      allocations.push_back(record);
      continue;
    }
    StepGroup& group = groups[KindOfStep(*record)];
    group.rows.push_back(record);
    group.anchors.push_back(allocations.empty() ? &kNoAnchor : allocations.back());
    group.anchor_moves.Varint(allocations.size() - std::exchange(group.last_anchor, allocations.size()));
  }

  ByteWriter out;
  out.Varint(records.size());
  EncodeRows(RecordSchema(RecordKind::kAllocation), allocations, {}, Favour::kSize, out);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const StepGroup& group = groups[i];
    WriteCompressed(out, group.anchor_moves.bytes());
    EncodeRows(RecordSchema(kStepKinds[i]), group.rows, group.anchors, Favour::kSize, out);
  }
  return out.Take();
}

void DecodeRecordBlock(std::string_view block, RecordBatch& batch) {
  ByteReader in(block);
  const std::size_t total = in.Varint();
  Require(total <= kMostRecordsInBlock && total / 4096 <= block.size(), "a block's count is too large");
  const std::size_t first = batch.records.size();
  batch.records.reserve(first + total);  // Steps point at their anchors, so nothing may move.

  RowDecoder allocations(RecordSchema(RecordKind::kAllocation), in, batch.texts);
  DecodeInto(batch, allocations, [] { return &kNoAnchor; });
  for (const RecordKind kind : kStepKinds) {
    std::string storage;
    ByteReader anchor_moves(ReadCompressed(in, storage));
    RowDecoder steps(RecordSchema(kind), in, batch.texts);
    std::size_t anchor = 0;
    DecodeInto(batch, steps, [&] {
      anchor += anchor_moves.Varint();
      Require(anchor <= allocations.size(), "a step has no anchor");
      return anchor == 0 ? &kNoAnchor : &batch.records[first + anchor - 1];
    });
  }
  Require(batch.records.size() == first + total && in.empty(), "a block's counts disagree");
}

}  // namespace effarchive
