#include "archive/write/segment_router.h"

namespace effarchive {
namespace {

// Small batches are many, so the open buckets are looked over only after this many records.
constexpr std::int64_t kRecordsBetweenSweeps = 256;
// Threads finish their pieces out of turn, by up to about this many records each.
constexpr std::int64_t kRecordsInFlightPerThread = 2048;
// An input that has ended, or whose thread is busy storing, cannot show that it has moved on.
constexpr std::int64_t kPatienceWithSilentInput = 12;

bool LiesIn(const PlaceSpan& span, const Record& record) {
  const std::int64_t number = *record.id.number;
  return (number > span.first.number && number < span.last.number) || span.Holds(PlaceOf(record));
}

}  // namespace

SegmentRouter::SegmentRouter(Archive& archive, std::size_t memory_bytes, int threads)
    : updater_(archive),
      waiting_(std::filesystem::absolute(archive.file()).parent_path(), memory_bytes / 16),
      memory_bytes_(memory_bytes * std::max(threads, 8) / 8),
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
    if (!bucket || !LiesIn(bucket->territory, record)) {
      const PlaceSpan territory = updater_.TerritoryOf(PlaceOf(record));
      OpenBucket& open = open_[territory.first];
      open.routed = routed_;
      open.routed_of_input = input_clock;
      open.input_clock = &input_clock;
      bucket = &open.bucket;
      bucket->territory = territory;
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
    Bucket& bucket_due = due.emplace_back(std::move(entry->second.bucket));
    const bool was_sent = !sent_.insert(entry->first).second;
    bucket_due.must_wait =
        was_sent || !is_complete || !updater_.IsWorthWriting(bucket_due.territory, bucket_due.records.size());
    entry = open_.erase(entry);
  }
  return due;
}

void SegmentRouter::Deliver(Bucket bucket) {
  if (bucket.must_wait) return waiting_.Spill(bucket.records);
  updater_.Add(bucket.territory, std::move(bucket.records));
}

void SegmentRouter::Finish() {
  for (auto& [first, open] : open_) waiting_.Hold(std::move(open.bucket.records));
  updater_.Finish(&waiting_);
}

}  // namespace effarchive
