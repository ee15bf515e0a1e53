#include "archive/records.h"

#include <fmt/format.h>

#include "archive/codec/record_block.h"

namespace effarchive {

std::string DescribeSegment(const Segment& segment) {
  const auto [first, last] = segment.span;
  if (!first.HasIdOf(last)) return fmt::format("ids {} to {}", first.id().ToString(), last.id().ToString());
  return fmt::format("{}id {}", first.step > 0 ? "some steps of " : "", first.id().ToString());
}

void LoadRecords(const Archive& archive, const Segment& segment, RecordBatch& batch) {
  const std::string block = archive.Read(segment.records, "the records of " + DescribeSegment(segment));
  DecodeRecordBlock(block, segment.record_count, batch);
}

}  // namespace effarchive
