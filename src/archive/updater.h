#pragma once

#include <mutex>
#include <set>

#include "archive/archive.h"
#include "model/rules/order.h"

namespace effarchive {

// Changes an archive's records, and keeps its jobs in step with them. Several threads may work on different partitions.
class Updater {
 public:
  explicit Updater(Archive& archive) : archive_(archive), before_(archive.manifest()) {}

  // Unites `records`, which all belong to the partition, with those stored. Each distinct record is kept once, with
  // all the inputs that held it.
  void Add(PartitionKey key, RecordList records);
  // Stores `records` in place of the partition's.
  void Replace(PartitionKey key, RecordList records);

  // Derives again the jobs that changes in other partitions, or new rules, bear on. Call it last, before Commit.
  void Finish();

 private:
  Archive& archive_;
  const Manifest before_;
  std::mutex mutex_;
  std::set<PartitionKey> changed_;
};

}  // namespace effarchive
