#include "archive/codec/record_block.h"

#include <algorithm>
#include <utility>

#include "archive/codec/row_decoder.h"
#include "base/strings.h"

namespace effarchive {
namespace {

constexpr std::array kStepKinds{RecordKind::kBatchStep, RecordKind::kExternStep, RecordKind::kOtherStep};
constexpr Record kNoAnchor{};
static_assert(sizeof(Record) <= TileColumns::kMostWords * kWordSize);

RecordKind KindOf(const Record& record) {
  if (!record.IsStep()) return RecordKind::kAllocation;
  if (SameBytes(record.step.view(), "batch")) return RecordKind::kBatchStep;
  return SameBytes(record.step.view(), "extern") ? RecordKind::kExternStep : RecordKind::kOtherStep;
}

// Appends the records of one kind to the batch a tile at a time, so that a false count claims no memory.
void DecodeKind(RecordKind kind, ByteReader& in, RecordBatch& batch, auto next_anchor) {
  RowDecoder decoder(RecordSchema(kind), in, batch.texts);
  Require(decoder.size() <= batch.records.capacity() - batch.records.size(), "a block's counts disagree");
  const WordSet anchor_words = AnchorWordsOf(RecordSchema(kind));
  TileColumns rows, anchors;
  std::array<Record, kTileSize> records;
  std::array<const void*, kTileSize> anchor_records{};
  for (std::size_t first = 0; first < decoder.size(); first += kTileSize) {
    const std::size_t count = std::min(kTileSize, decoder.size() - first);
    std::generate_n(anchor_records.begin(), count, std::ref(next_anchor));
    anchors.Gather(std::span(anchor_records).first(count), anchor_words);
    decoder.Decode(rows, anchors);
    rows.Scatter(records.data(), sizeof(Record), decoder.row_words());
    batch.records.insert(batch.records.end(), records.begin(), records.begin() + count);
  }
}

}  // namespace

RecordBlockEncoder::RecordBlockEncoder() {
  groups_.push_back({RowEncoder(RecordSchema(RecordKind::kAllocation))});
  for (const RecordKind kind : kStepKinds) groups_.push_back({RowEncoder(RecordSchema(kind))});
}

void RecordBlockEncoder::Start() {
  for (Group& group : groups_) {
    group.encoder.Clear();
    group.anchor_moves.Clear();
    group.waiting = group.last_anchor = 0;
  }
  anchor_ = &kNoAnchor;
  records_ = allocations_ = 0;
}

void RecordBlockEncoder::Add(const RecordList& records) {
  records_ += records.size();
  for (const Record* record : records) {
    Group& group = groups_[static_cast<std::size_t>(KindOf(*record))];
    if (record->IsStep()) {
      group.anchor_moves.Varint(allocations_ - std::exchange(group.last_anchor, allocations_));
    } else {
      anchor_ = record;
      ++allocations_;
    }
    group.rows[group.waiting] = record;
    group.anchors[group.waiting] = anchor_;
    if (++group.waiting == kTileSize) EncodeWaiting(group);
  }
}

void RecordBlockEncoder::EncodeWaiting(Group& group) {
  rows_.Gather(std::span(group.rows).first(group.waiting), group.encoder.row_words());
  anchors_.Gather(std::span(group.anchors).first(group.waiting), group.encoder.anchor_words());
  group.encoder.Add(std::exchange(group.waiting, 0), rows_, anchors_);
}

std::string RecordBlockEncoder::Finish() {
  ByteWriter out;
  out.Varint(records_);
  for (Group& group : groups_) {
    if (group.waiting > 0) EncodeWaiting(group);
    if (&group != &groups_.front()) WriteMasked(out, group.anchor_moves.bytes());
    group.encoder.Write(out, Favour::kSize);
  }
  return out.Take();
}

void DecodeRecordBlock(std::string_view block, std::size_t total, RecordBatch& batch) {
  ByteReader in(block);
  Require(in.Varint() == total, "a block's counts disagree");
  const std::size_t first = batch.records.size();
  batch.records.reserve(first + total);  // Steps point at their anchors, so nothing may move.

  DecodeKind(RecordKind::kAllocation, in, batch, [] { return &kNoAnchor; });
  const std::size_t allocations = batch.records.size() - first;
  for (const RecordKind kind : kStepKinds) {
    std::string storage;
    ByteReader anchor_moves(ReadCompressed(in, storage));
    std::size_t anchor = 0;
    DecodeKind(kind, in, batch, [&] {
      anchor += anchor_moves.Varint();
      Require(anchor <= allocations, "a step has no anchor");
      return anchor == 0 ? &kNoAnchor : &batch.records[first + anchor - 1];
    });
  }
  Require(batch.records.size() == first + total && in.empty(), "a block's counts disagree");
}

}  // namespace effarchive
