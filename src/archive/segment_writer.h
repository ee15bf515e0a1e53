// From a segment's records, in any order, to all its blocks.
#pragma once

#include <vector>

#include "archive/store/archive.h"
#include "model/rules/order.h"

namespace effarchive {

// With its id's leading number at hand, a record can be put in order without fetching it from memory.
struct NumberedRecord {
  static NumberedRecord Of(const Record& record) { return {record.id.number, &record}; }

  Number number;
  const Record* record;
};
using NumberedRecords = std::vector<NumberedRecord>;

// Each distinct record is kept once, with all the inputs that held it. Other threads may write other segments.
void WriteSegment(Archive& archive, SegmentKey key, NumberedRecords records);

}  // namespace effarchive
