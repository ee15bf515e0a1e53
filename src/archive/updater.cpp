#include "archive/updater.h"

#include <utility>

#include "archive/jobs.h"
#include "archive/records.h"
#include "base/parallel.h"

namespace effarchive {

void Updater::Add(SegmentKey key, NumberedRecords records) {
  RecordBatch stored;
  LoadRecords(archive_, key, stored);
  for (const Record& record : stored.records) records.push_back(NumberedRecord::Of(record));
  Replace(key, std::move(records));
}

void Updater::Replace(SegmentKey key, NumberedRecords records) {
  WriteSegment(archive_, key, std::move(records));
  const std::lock_guard lock(mutex_);
  changed_.insert(key);
}

void Updater::Finish() {
  std::set<SegmentKey> outdated;
  for (const SegmentKey key : changed_) {
    for (const Manifest* manifest : {&before_, &std::as_const(archive_).manifest()}) {
      const std::vector<SegmentKey> linked = LinkedSegments(*manifest, key);
      outdated.insert(linked.begin(), linked.end());
      if (!linked.empty()) outdated.insert(key);
    }
  }
  const bool is_all_outdated =
      before_.rules_version != kRulesVersion || before_.subtotal_names != TodaysSubtotalNames();
  std::vector<std::pair<SegmentKey, Segment>> redone;
  for (const auto& [key, segment] : archive_.manifest().segments) {
    if (outdated.contains(key) || is_all_outdated) redone.emplace_back(key, segment);
  }
  ForEachInParallel(redone, [&](std::pair<SegmentKey, Segment>& entry) {
    RecordBatch batch;
    JobsWriter jobs(entry.second);
    jobs.Add(DeriveSegment(archive_, entry.first, batch));
    jobs.Store(archive_);
  });
  for (const auto& [key, segment] : redone) archive_.SetSegment(key, segment);
  archive_.manifest().rules_version = kRulesVersion;
  archive_.manifest().subtotal_names = TodaysSubtotalNames();
}

}  // namespace effarchive
