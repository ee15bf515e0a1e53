#include "archive/updater.h"

#include <utility>

#include "archive/jobs.h"
#include "archive/records.h"
#include "model/parallel.h"

namespace effarchive {

void Updater::Add(PartitionKey key, NumberedRecords records) {
  RecordBatch stored;
  LoadRecords(archive_, key, stored);
  for (const Record& record : stored.records) records.push_back(NumberedRecord::Of(record));
  Replace(key, std::move(records));
}

void Updater::Replace(PartitionKey key, NumberedRecords records) {
  WritePartition(archive_, key, std::move(records));
  const std::lock_guard lock(mutex_);
  changed_.insert(key);
}

void Updater::Finish() {
  std::set<PartitionKey> outdated;
  for (const PartitionKey key : changed_) {
    for (const Manifest* manifest : {&before_, &std::as_const(archive_).manifest()}) {
      const std::vector<PartitionKey> linked = LinkedPartitions(*manifest, key);
      outdated.insert(linked.begin(), linked.end());
      if (!linked.empty()) outdated.insert(key);
    }
  }
  std::vector<std::pair<PartitionKey, Partition>> redone;
  for (const auto& [key, partition] : archive_.manifest().partitions) {
    if (outdated.contains(key) || before_.rules_version != kRulesVersion) redone.emplace_back(key, partition);
  }
  ForEachInParallel(redone, [&](std::pair<PartitionKey, Partition>& entry) {
    RecordBatch batch;
    JobsWriter jobs(entry.second);
    jobs.Add(DerivePartition(archive_, entry.first, batch));
    jobs.Store(archive_);
  });
  for (const auto& [key, partition] : redone) archive_.SetPartition(key, partition);
  archive_.manifest().rules_version = kRulesVersion;
}

}  // namespace effarchive
