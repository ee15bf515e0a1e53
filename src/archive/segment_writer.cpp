#include "archive/segment_writer.h"

#include <algorithm>
#include <deque>
#include <span>

#include "archive/codec/record_block.h"
#include "archive/jobs.h"
#include "base/merge_sort.h"
#include "model/input_set.h"

namespace effarchive {
namespace {

// A segment's records are far more than the cache holds, so all the work is done on this many before the next.
constexpr std::size_t kSliceSize = 256;

// A slice holds whole jobs and arrays.
RecordList TakeSlice(std::span<const NumberedRecord>& rest) {
  std::size_t size = std::min(kSliceSize, rest.size());
  while (size < rest.size() && rest[size].number == rest[size - 1].number) ++size;
  RecordList slice(size);
  std::ranges::transform(rest.first(size), slice.begin(), &NumberedRecord::record);
  rest = rest.subspan(size);
  return slice;
}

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

void IndexRawIds(const RecordList& records, SegmentKey key, Segment& segment) {
  for (const Record* record : records) {
    segment.has_raw_only |= record->id.form == IdForm::kRaw;
    if (!record->raw_id || NumbersOf(key).Holds(record->raw_id)) continue;
    segment.first_foreign_raw = MinKnown(segment.first_foreign_raw, record->raw_id);
    segment.last_foreign_raw = std::max(segment.last_foreign_raw, record->raw_id);
  }
}

// Deriving needs little from memory, so what is needed next is fetched meanwhile, a job's worth at a time.
JobObserver FetchAhead(std::span<const NumberedRecord> next) {
  return [next](const Job& job, std::span<const Run* const> runs) mutable {
    for (const Text text : {job.user, job.group, job.account, job.name, job.node_list}) text.Prefetch();
    const std::size_t count = std::min(next.size(), runs.front()->steps.size() + 1);
    for (const NumberedRecord& numbered : next.first(count)) Prefetch(numbered.record);
    next = next.subspan(count);
  };
}

}  // namespace

void WriteSegment(Archive& archive, SegmentKey key, NumberedRecords records) {
  MergeSort(records, [](const NumberedRecord& a, const NumberedRecord& b) { return a.number < b.number; });
  const Segment stored = archive.FindSegment(key);
  Segment segment{.records = stored.records, .jobs = stored.jobs, .subtotals = stored.subtotals};
  const Borrowed<RecordBlockEncoder> encoder;
  JobsWriter jobs(segment);
  TextPool texts;
  std::deque<Record> folded;
  RecordList distinct;
  distinct.reserve(records.size());

  for (std::span<const NumberedRecord> rest = records; !rest.empty();) {
    RecordList slice = TakeSlice(rest);
    SortRecords(slice);
    FoldRepeats(slice, folded, texts);
    IndexRawIds(slice, key, segment);
    distinct.insert(distinct.end(), slice.begin(), slice.end());
    if (!segment.has_raw_only) jobs.Add(DeriveJobs(slice, texts, {}, FetchAhead(rest)));
    encoder->Add(slice);
  }
  segment.record_count = std::ssize(distinct);
  archive.Replace(segment.records, records.empty() ? "" : encoder->Finish(),
                  {BlockLabel::Kind::kRecords, std::to_string(key)});

  if (segment.has_raw_only) {
    // A raw id may stand for a task of any array, so these cannot be derived slice by slice.
    JobsWriter all_at_once(segment);
    all_at_once.Add(DeriveJobs(std::move(distinct), texts));
    all_at_once.Store(archive);
  } else {
    jobs.Store(archive);
  }
  archive.SetSegment(key, segment);
}

}  // namespace effarchive
