// Reading the records, which are the truth, and deriving jobs from them afresh.
#pragma once

#include <string>
#include <vector>

#include "archive/archive.h"
#include "model/rules/derive.h"

namespace effarchive {

// "ids 8192 to 16383", for messages.
std::string DescribePartition(PartitionKey key);

// Appends a partition's own records to the batch.
void LoadRecords(const Archive& archive, PartitionKey key, RecordBatch& batch);

// The other partitions with which this one may share a job: one has records that know only a raw id, and the other
// has a task or component with such a raw id.
std::vector<PartitionKey> LinkedPartitions(const Manifest& manifest, PartitionKey key);

// Runs the rules over a partition's records and those that it shares with others. `batch` is empty, and comes to own
// what the jobs point into. Not while other threads write records.
DerivedJobs DerivePartition(const Archive& archive, PartitionKey key, RecordBatch& batch,
                            const JobObserver& observer = {});

RecordList PointersTo(const std::vector<Record>& records);

}  // namespace effarchive
