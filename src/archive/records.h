// Reading the records, which are the truth.
#pragma once

#include <string>

#include "archive/store/archive.h"

namespace effarchive {

// "ids 8192 to 16383" or "ids 123_0 to 123_9999", for messages.
std::string DescribeSegment(const Segment& segment);

// Appends a segment's records to the batch, always in the same order.
void LoadRecords(const Archive& archive, const Segment& segment, RecordBatch& batch);

}  // namespace effarchive
