#pragma once

#include <mutex>
#include <set>

#include "archive/archive.h"
#include "archive/partition_writer.h"

namespace effarchive {

// Changes an archive's records, and keeps its jobs in step with them. Several threads may work on different partitions.
class Updater {
 public:
  explicit Updater(Archive& archive) : archive_(archive), before_(archive.manifest()) {}

  // Unites `records`, which all belong to the partition, with those stored.
  void Add(PartitionKey key, NumberedRecords records);
  // Stores `records` in place of the partition's.
  void Replace(PartitionKey key, NumberedRecords records);

  // Derives again the jobs that changes in other partitions, or new rules, bear on. Call it last, before Commit.
  void Finish();

 private:
  Archive& archive_;
  const Manifest before_;
  std::mutex mutex_;
  std::set<PartitionKey> changed_;
};

}  // namespace effarchive
