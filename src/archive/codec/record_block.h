#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "archive/codec/row_encoder.h"
#include "model/rules/order.h"

namespace effarchive {

// Large, and meant to be used for one block after another.
class RecordBlockEncoder {
 public:
  RecordBlockEncoder();

  void Start();
  // Any order works; that of SortRecords, with each step after its job, is the smallest. They must last until Finish.
  void Add(const RecordList& records);
  std::string Finish();

 private:
  // The records of one kind. Each step is anchored to the allocation before it, and stores how many allocations on
  // from the last step's that is.
  struct Group {
    RowEncoder encoder;
    std::array<const void*, kTileSize> rows{}, anchors{};
    std::size_t waiting = 0;
    ByteWriter anchor_moves;
    std::size_t last_anchor = 0;
  };
  void EncodeWaiting(Group& group);

  TileColumns rows_, anchors_;
  std::vector<Group> groups_;
  const Record* anchor_ = nullptr;
  std::size_t records_ = 0, allocations_ = 0;
};

// Appends its `total` records, in no particular order. Throws a NewerError.
void DecodeRecordBlock(std::string_view block, std::size_t total, RecordBatch& batch);

}  // namespace effarchive
