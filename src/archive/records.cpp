#include "archive/records.h"

#include <fmt/format.h>

#include <set>

#include "archive/codec/record_block.h"
#include "model/record.h"

namespace effarchive {
namespace {

// Copies in the records of linked segments that bear on which job a raw id stands for.
void BorrowRecords(const Archive& archive, SegmentKey key, RecordBatch& batch) {
  const std::vector<SegmentKey> linked = LinkedSegments(archive.manifest(), key);
  if (linked.empty()) return;
  std::set<Number> raw_only, raw_of_shown;
  for (const Record& record : batch.records) {
    if (record.raw_id) (record.id.form == IdForm::kRaw ? raw_only : raw_of_shown).insert(record.raw_id);
  }
  for (const SegmentKey other : linked) {
    RecordBatch theirs;
    LoadRecords(archive, other, theirs);
    for (const Record& record : theirs.records) {
      const bool may_be_ours = record.id.form == IdForm::kRaw && raw_of_shown.contains(record.id.number);
      const bool is_rival = record.id.form == IdForm::kPlain && raw_of_shown.contains(record.id.number);
      const bool may_claim_ours = raw_only.contains(record.raw_id);
      if (may_be_ours || (!record.IsStep() && (is_rival || may_claim_ours))) batch.Add(record);
    }
  }
}

}  // namespace

std::string DescribeSegment(SegmentKey key) {
  return fmt::format("ids {} to {}", *NumbersOf(key).first, *NumbersOf(key).last);
}

void LoadRecords(const Archive& archive, SegmentKey key, RecordBatch& batch) {
  const Segment segment = archive.FindSegment(key);
  if (segment.records.row == 0) return;
  const std::string block = archive.Read(segment.records, "the records of " + DescribeSegment(key));
  DecodeRecordBlock(block, segment.record_count, batch);
}

std::vector<SegmentKey> LinkedSegments(const Manifest& manifest, SegmentKey key) {
  const auto own = manifest.segments.find(key);
  if (own == manifest.segments.end() || (!own->second.has_raw_only && !own->second.last_foreign_raw)) return {};
  std::vector<SegmentKey> linked;
  for (const auto& [other_key, other] : manifest.segments) {
    const bool lends = other.has_raw_only && own->second.MayHoldRawIn(NumbersOf(other_key));
    const bool claims = own->second.has_raw_only && other.MayHoldRawIn(NumbersOf(key));
    if (other_key != key && (lends || claims)) linked.push_back(other_key);
  }
  return linked;
}

DerivedJobs DeriveSegment(const Archive& archive, SegmentKey key, RecordBatch& batch, const JobObserver& observer) {
  LoadRecords(archive, key, batch);
  BorrowRecords(archive, key, batch);
  RecordList records = PointersTo(batch.records);
  SortRecords(records);
  return DeriveJobs(std::move(records), batch.texts, NumbersOf(key), observer);
}

RecordList PointersTo(const std::vector<Record>& records) {
  RecordList pointers;
  pointers.reserve(records.size());
  for (const Record& record : records) pointers.push_back(&record);
  return pointers;
}

}  // namespace effarchive
