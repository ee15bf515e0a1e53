#include "archive/updater.h"

#include <tbb/parallel_for_each.h>

#include <deque>
#include <utility>

#include "archive/jobs.h"
#include "archive/record_block.h"
#include "archive/records.h"
#include "model/input_set.h"

namespace effarchive {
namespace {

// Of sorted records that say the same, keeps one, as a copy in `storage` if it gains inputs.
void FoldRepeats(RecordList& records, std::deque<Record>& storage, TextPool& texts) {
  auto kept = records.begin();
  for (const Record* record : records) {
    const Record** last = kept == records.begin() ? nullptr : &kept[-1];
    if (!last || !SayTheSame(**last, *record)) {
      *kept++ = record;
    } else if ((*last)->inputs != record->inputs) {
      if (storage.empty() || *last != &storage.back()) *last = &storage.emplace_back(**last);
      storage.back().inputs = UniteInputSets(storage.back().inputs, record->inputs, texts);
    }
  }
  records.erase(kept, records.end());
}

void IndexRawIds(const RecordList& records, PartitionKey key, Partition& partition) {
  partition.has_raw_only = false;
  partition.first_foreign_raw = partition.last_foreign_raw = Number();
  for (const Record* record : records) {
    partition.has_raw_only |= record->id.form == IdForm::kRaw;
    if (!record->raw_id || NumbersOf(key).Holds(record->raw_id)) continue;
    partition.first_foreign_raw = MinKnown(partition.first_foreign_raw, record->raw_id);
    partition.last_foreign_raw = std::max(partition.last_foreign_raw, record->raw_id);
  }
}

}  // namespace

void Updater::Add(PartitionKey key, RecordList records) {
  RecordBatch stored;
  LoadRecords(archive_, key, stored);
  for (const Record& record : stored.records) records.push_back(&record);
  Replace(key, std::move(records));
}

void Updater::Replace(PartitionKey key, RecordList records) {
  TextPool texts;
  std::deque<Record> folded;
  SortRecords(records);
  FoldRepeats(records, folded, texts);

  Partition partition = archive_.FindPartition(key);
  archive_.Replace(partition.records, records.empty() ? "" : EncodeRecordBlock(records));
  partition.record_count = std::ssize(records);
  IndexRawIds(records, key, partition);
  WriteJobs(archive_, DeriveJobs(std::move(records), texts), partition);
  archive_.SetPartition(key, partition);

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
  tbb::parallel_for_each(redone, [&](std::pair<PartitionKey, Partition>& entry) {
    RecordBatch batch;
    WriteJobs(archive_, DerivePartition(archive_, entry.first, batch), entry.second);
  });
  for (const auto& [key, partition] : redone) archive_.SetPartition(key, partition);
  archive_.manifest().rules_version = kRulesVersion;
}

}  // namespace effarchive
