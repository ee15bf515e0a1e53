#include "archive/write/segment_writer.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <span>
#include <stdexcept>

#include "archive/codec/record_block.h"
#include "archive/jobs.h"
#include "base/merge_sort.h"
#include "model/input_set.h"
#include "model/rules/raw_ids.h"

namespace effarchive {
namespace {

using RecordSpan = std::span<const Record* const>;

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

// Deriving needs little from memory, so what is needed next is fetched meanwhile, a job's worth at a time.
JobObserver FetchAhead(std::span<const NumberedRecord> next) {
  return [next](const Job& job, std::span<const Run* const> runs) mutable {
    for (const Text text : {job.user, job.group, job.account, job.name, job.node_list}) text.Prefetch();
    const std::size_t count = std::min(next.size(), runs.front()->steps.size() + 1);
    for (const NumberedRecord& numbered : next.first(count)) Prefetch(numbered.record);
    next = next.subspan(count);
  };
}

// Makes the blocks of one segment. The records must last until Store.
class SegmentEncoder {
 public:
  std::int64_t weight() const { return segment_.weight; }

  // The next in order. The records of one leading number come in one call.
  void Add(RecordList slice, const JobObserver& observer) {
    if (slice.empty()) return;
    records_.insert(records_.end(), slice.begin(), slice.end());
    for (const Record* record : slice) Note(*record);
    if (segment_.raw_only.IsEmpty()) jobs_->Add(DeriveJobs(slice, texts_, observer));
    encoder_->Add(slice);
  }

  // In place of the blocks of `replaced`. Its span takes in whole ids, as far as `room` lets it.
  Segment Store(Archive& archive, const PlaceSpan& room, const Segment& replaced) {
    const PlaceSpan places{PlaceOf(*records_.front()), PlaceOf(*records_.back())};
    if (!room.Holds(places)) throw std::logic_error("a record lies outside its segment");
    segment_.span = PlaceSpan{places.first.IdStart(), places.last.IdEnd()}.Within(room);
    segment_.record_count = std::ssize(records_);
    segment_.records = replaced.records;
    segment_.jobs = replaced.jobs;
    segment_.subtotals = replaced.subtotals;
    archive.Replace(segment_.records, encoder_->Finish(), LabelOfRecords(places));
    // A raw id may stand for a task of any array, so these could not be derived slice by slice.
    if (!segment_.raw_only.IsEmpty()) jobs_.emplace(segment_).Add(DeriveJobs(records_, texts_));
    jobs_->Store(archive);
    return segment_;
  }

 private:
  void Note(const Record& record) {
    segment_.weight += WeightOf(record);
    segment_.raw_ids.Add(RawIdOf(record));
    if (HasRawIdOnly(&record)) segment_.raw_only.Add(record.id.number);
    segment_.has_range_of_first_number |=
        record.id.form == IdForm::kArrayRange && record.id.number == records_.front()->id.number;
  }

  Segment segment_;
  RecordList records_;
  TextPool texts_;
  Borrowed<RecordBlockEncoder> encoder_;
  std::optional<JobsWriter> jobs_{segment_};
};

// Takes sorted records, and ends a segment whenever it has its even share of them.
class SegmentCutter {
 public:
  SegmentCutter(Archive& archive, const PlaceSpan& span, const Segment& replaced)
      : archive_(archive), most_weight_(archive.segment_weight()), room_(span), replaced_(replaced) {}

  // The slice has whole leading numbers. `later_weight` is a guess at what will follow it, and 0 if nothing will.
  void Add(RecordSpan slice, std::int64_t slice_weight, std::int64_t later_weight, const JobObserver& observer) {
    while (!slice.empty()) {
      if (!open_) open_.emplace();
      const std::int64_t before = open_->weight(), share = EvenShareOf(before + slice_weight + later_weight);
      // A little too much is better than an array that is cut.
      const bool fits = before + slice_weight <= share + most_weight_ / 8;
      const RecordSpan taken = fits ? slice : FirstWithin(share - before, slice);
      open_->Add({taken.begin(), taken.end()}, observer);
      slice = slice.subspan(taken.size());
      slice_weight -= open_->weight() - before;
      if (!slice.empty()) {
        Close(PlaceOf(*slice.front()).Previous());
      } else if (open_->weight() >= share) {
        Close(room_.last);
      }
    }
  }

  std::vector<Segment> Finish() {
    if (open_) Close(room_.last);
    RemoveBlocks(archive_, replaced_);
    return std::move(written_);
  }

 private:
  std::int64_t EvenShareOf(std::int64_t weight) const { return weight / ((weight + most_weight_ - 1) / most_weight_); }

  // Up to the start of an id, or within one of very many records to that of a place. No segment is left empty.
  RecordSpan FirstWithin(std::int64_t weight, RecordSpan slice) const {
    const auto too_many = std::find_if(slice.begin(), slice.end() - 1,
                                       [&](const Record* record) { return (weight -= WeightOf(*record)) < 0; });
    const Place place = PlaceOf(**too_many);
    RecordSpan together = RecordsIn(PlaceSpan::OfId(place), slice);
    if (std::ssize(together) > most_weight_ / 8) together = RecordsIn({place, place}, slice);
    const bool is_first = together.begin() == slice.begin() && open_->weight() == 0;
    return is_first ? together : RecordSpan(slice.begin(), together.begin());
  }

  void Close(const Place& latest_end) {
    written_.push_back(open_->Store(archive_, {room_.first, latest_end}, std::exchange(replaced_, {})));
    room_.first = written_.back().span.last.Next();
    open_.reset();
  }

  Archive& archive_;
  const std::int64_t most_weight_;
  PlaceSpan room_;    // What is left of the span.
  Segment replaced_;  // Until a new one has taken over its blocks.
  std::optional<SegmentEncoder> open_;
  std::vector<Segment> written_;
};

}  // namespace

std::vector<Segment> WriteSegments(Archive& archive, PlaceSpan span, NumberedRecords records,
                                   std::vector<Segment> replaced) {
  for (; replaced.size() > 1; replaced.pop_back()) RemoveBlocks(archive, replaced.back());
  MergeSort(records, [](const NumberedRecord& a, const NumberedRecord& b) { return a.number < b.number; });
  TextPool texts;
  std::deque<Record> folded;
  SegmentCutter cutter(archive, span, replaced.empty() ? Segment() : replaced.front());
  std::int64_t weight_so_far = 0;
  for (std::span<const NumberedRecord> rest = records; !rest.empty();) {
    RecordList slice = TakeSlice(rest);
    SortRecords(slice);
    FoldRepeats(slice, folded, texts);
    std::int64_t weight = 0;
    for (const Record* record : slice) weight += WeightOf(*record);
    weight_so_far += weight;
    const std::int64_t left = std::ssize(rest), done = std::ssize(records) - left;
    cutter.Add(slice, weight, (weight_so_far * left + done - 1) / done, FetchAhead(rest));
  }
  return cutter.Finish();
}

void RemoveBlocks(Archive& archive, Segment segment) {
  ForEachBlockOf(segment, [&](BlockRef& block) { archive.Replace(block, ""); });
}

}  // namespace effarchive
