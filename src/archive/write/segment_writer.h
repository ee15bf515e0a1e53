// From records, in any order, to the segments that hold them.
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

// Stores all the records that `span` is to hold, in as few segments as their weight allows. Each distinct record is
// kept once, with all the inputs that held it. The jobs are those of each segment's own records.
//
// It removes the blocks of `replaced`, but keeps any that it would write again. The caller sees to the manifest.
// Other threads may write other spans.
std::vector<Segment> WriteSegments(Archive& archive, PlaceSpan span, NumberedRecords records,
                                   std::vector<Segment> replaced);

void RemoveBlocks(Archive& archive, Segment segment);

}  // namespace effarchive
