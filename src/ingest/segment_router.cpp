#include "ingest/segment_router.h"

#include "base/parallel.h"

namespace effarchive {
namespace {

// Small batches are many, so the open buckets are looked over only after this many records.
constexpr std::int64_t kRecordsBetweenSweeps = 256;
// Threads finish their pieces out of turn, by up to about this many records each.
constexpr std::int64_t kRecordsInFlightPerThread = 2048;
// An input that has ended, or whose thread is busy storing, cannot show that it has moved on.
constexpr std::int64_t kPatienceWithSilentInput = 12;

}  // namespace

SegmentRouter::SegmentRouter(Archive& archive, std::size_t memory_bytes, int threads)
    : updater_(archive),
      spill_(std::filesystem::absolute(archive.file()).parent_path()),
      memory_bytes_(memory_bytes),
      patience_(kRecordsInFlightPerThread * threads) {}

std::shared_ptr<const RecordBatch> SegmentRouter::Track(std::unique_ptr<RecordBatch> batch) {
  const std::size_t bytes = sizeof(RecordBatch) + batch->records.capacity() * sizeof(Record) + 3 * batch->texts.bytes();
  bytes_alive_ += bytes;
  return {batch.release(), [this, bytes](const RecordBatch* dead) {
            std::default_delete<const RecordBatch>()(dead);
            bytes_alive_ -= bytes;
          }};
}

std::vector<SegmentRouter::Bucket> SegmentRouter::Route(std::unique_ptr<RecordBatch> parsed) {
  const std::shared_ptr<const RecordBatch> batch = Track(std::move(parsed));
  if (batch->records.empty()) return {};
  routed_ += std::ssize(batch->records);
  const std::int64_t& input_clock = routed_by_input_[batch->records.front().inputs.hash()] +=
      std::ssize(batch->records);
  Bucket* bucket = nullptr;
  for (const Record& record : batch->records) {
    if (const SegmentKey key = SegmentOf(record.id.number); !bucket || bucket->key != key) {
      OpenBucket& open = open_[key];
      open.routed = routed_;
      open.routed_of_input = input_clock;
      open.input_clock = &input_clock;
      bucket = &open.bucket;
      bucket->key = key;
      if (bucket->owners.empty() || bucket->owners.back() != batch) bucket->owners.push_back(batch);
    }
    bucket->records.push_back(NumberedRecord::Of(record));
  }

  std::vector<Bucket> due;
  if (routed_ - last_sweep_ < kRecordsBetweenSweeps) return due;
  last_sweep_ = routed_;
  const bool is_full = bytes_alive_ > memory_bytes_;
  for (auto entry = open_.begin(); entry != open_.end();) {
    const OpenBucket& open = entry->second;
    const bool is_complete = *open.input_clock - open.routed_of_input > patience_ ||
                             routed_ - open.routed > kPatienceWithSilentInput * patience_;
    if (!is_complete && !is_full) {
      ++entry;
      continue;
    }
    const bool was_sent = !sent_.insert(entry->first).second;
    due.push_back(std::move(entry->second.bucket));
    due.back().must_wait = was_sent || !is_complete;
    entry = open_.erase(entry);
  }
  return due;
}

void SegmentRouter::Deliver(Bucket bucket) {
  if (!bucket.must_wait) return updater_.Add(bucket.key, std::move(bucket.records));
  const SpillFile::Extent extent = spill_.Write(bucket.records);
  const std::lock_guard lock(spilled_mutex_);
  spilled_[bucket.key].push_back(extent);
}

void SegmentRouter::Finish() {
  for (const auto& [key, extents] : spilled_) open_[key].bucket.key = key;
  std::vector<Bucket> buckets;
  for (auto& [key, open] : open_) buckets.push_back(std::move(open.bucket));
  open_.clear();

  ForEachInParallel(buckets, [&](Bucket& waiting) {
    Bucket bucket = std::move(waiting);  // So that its batches are freed as soon as it is stored.
    RecordBatch returned;
    if (const auto extents = spilled_.find(bucket.key); extents != spilled_.end()) {
      for (const SpillFile::Extent extent : extents->second) spill_.Read(extent, returned);
    }
    for (const Record& record : returned.records) bucket.records.push_back(NumberedRecord::Of(record));
    updater_.Add(bucket.key, std::move(bucket.records));
  });
  updater_.Finish();
}

}  // namespace effarchive
