// Reading the records, which are the truth, and deriving jobs from them afresh.
#pragma once

#include <string>
#include <vector>

#include "archive/store/archive.h"
#include "model/rules/derive.h"

namespace effarchive {

// "ids 8192 to 16383", for messages.
std::string DescribeSegment(SegmentKey key);

// Appends a segment's own records to the batch.
void LoadRecords(const Archive& archive, SegmentKey key, RecordBatch& batch);

// The other segments with which this one may share a job: one has records that know only a raw id, and the other
// has a task or component with such a raw id.
std::vector<SegmentKey> LinkedSegments(const Manifest& manifest, SegmentKey key);

// Runs the rules over a segment's records and those that it shares with others. `batch` is empty, and comes to own
// what the jobs point into. Not while other threads write records.
DerivedJobs DeriveSegment(const Archive& archive, SegmentKey key, RecordBatch& batch, const JobObserver& observer = {});

RecordList PointersTo(const std::vector<Record>& records);

}  // namespace effarchive
