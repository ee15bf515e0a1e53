#include "archive/derivation.h"

#include <algorithm>

#include "archive/links.h"
#include "archive/records.h"
#include "model/rules/ranges.h"

namespace effarchive {
namespace {

Place PlaceOfRawId(Number raw_id) { return PlaceOf(JobId{raw_id}); }

// An id's steps lie under the id itself and under its raw ids, which are its homes. A lot ends wherever a segment of
// any home does, so it draws on no more than one of each.
class StoredLots {
 public:
  StoredLots(const Archive& archive, const RawIdResolver* resolver, std::vector<Place> homes)
      : archive_(archive), resolver_(resolver), homes_(std::move(homes)) {
    std::set<std::uint64_t> starts{1};
    for (const Place& home : homes_) {
      for (const Segment* segment : archive.manifest().SegmentsIn(PlaceSpan::OfId(home))) {
        if (segment->key() > home) starts.insert(segment->key().step);
      }
    }
    starts_.assign(starts.begin(), starts.end());
  }

  std::size_t size() const { return starts_.size(); }

  void operator()(std::size_t number, StreamedId::Lot& lot) const {
    const std::uint64_t first = starts_[number], last = number + 1 < size() ? starts_[number + 1] - 1 : Place::kLast;
    std::vector<Record>& records = lot.batch.records;
    for (const Place& home : homes_) {
      const PlaceSpan span{{home.number, home.task, first}, {home.number, home.task, last}};
      for (const Segment* segment : archive_.manifest().SegmentsIn(span)) {
        const auto before = std::ssize(records);
        LoadRecords(archive_, *segment, lot.batch);
        const auto is_unwanted = [&](const Record& record) { return !span.Holds(PlaceOf(record)); };
        records.erase(std::remove_if(records.begin() + before, records.end(), is_unwanted), records.end());
      }
    }
    lot.steps = PointersTo(records);
    const Place id = homes_.front();
    if (resolver_) resolver_->Resolve(lot.steps, lot.copies, lot.doubts, PlaceSpan::OfId(id));
    std::erase_if(lot.steps, [&](const Record* step) { return PlaceOf(step->id) != id; });
    SortRecords(lot.steps);
  }

 private:
  const Archive& archive_;
  const RawIdResolver* resolver_;  // Null where no record has only a raw id.
  std::vector<Place> homes_;       // The id's own is the first.
  std::vector<std::uint64_t> starts_;
};

}  // namespace

Derivation::Derivation(const Archive& archive, const Segment& segment)
    : archive_(archive), segment_(segment), own_ids_(OwnIds(archive.manifest(), segment)) {
  LoadRecords(archive, segment, stored_);
  if (own_ids_.IsEmpty()) return;
  const std::vector<const Segment*> linked = LinkedByRawIds(archive.manifest(), segment);
  NoteCutIds(segment);
  if (!linked.empty()) Borrow(linked);
  for (const RecordBatch* batch : {&stored_, &borrowed_}) {
    for (const Record& record : batch->records) {
      if (!IsStepOfCutId(record)) records_.push_back(&record);
    }
  }
  SortRecords(records_);
  if (!linked.empty() || !segment.raw_only.IsEmpty()) {
    resolver_.emplace(records_).Resolve(records_, resolved_, doubts_, own_ids_);
    SortRecords(records_);
  }
  records_ = RecordsOf(own_ids_);
  ChooseStreamedIds();
}

void Derivation::NoteCutIds(const Segment& segment) {
  for (const Place& edge : {segment.span.first, segment.span.last}) {
    if (IsCut(archive_.manifest(), edge)) cut_ids_.insert(edge.IdStart());
  }
}

// Copies in the records that have, or claim, one of this segment's raw ids.
void Derivation::Borrow(const std::vector<const Segment*>& linked) {
  std::vector<Number> raw_ids;
  for (const Record& record : stored_.records) raw_ids.push_back(RawIdOf(record));
  std::ranges::sort(raw_ids);
  for (const Segment* other : linked) {
    NoteCutIds(*other);
    if (OwnIds(archive_.manifest(), *other).IsEmpty()) continue;
    RecordBatch theirs;
    LoadRecords(archive_, *other, theirs);
    for (const Record& record : theirs.records) {
      const Number raw_id = HasRawIdOnly(&record) ? record.id.number : RawIdClaimedBy(record);
      if (raw_id && std::ranges::binary_search(raw_ids, raw_id) && !IsStepOfCutId(record)) borrowed_.Add(record);
    }
  }
}

bool Derivation::IsStepOfCutId(const Record& record) const {
  return !cut_ids_.empty() && record.IsStep() && cut_ids_.contains(PlaceOf(record.id));
}

// Those that are cut, and those that may have steps under a raw id that is.
void Derivation::ChooseStreamedIds() {
  if (cut_ids_.empty()) return;
  for (const Place& id : cut_ids_) {
    if (own_ids_.Holds(id)) streamed_ids_.insert(id);
  }
  for (const Record* record : records_) {
    const Number raw_id = record->id.form == IdForm::kArrayRange ? Number() : RawIdClaimedBy(*record);
    if (raw_id && cut_ids_.contains(PlaceOfRawId(raw_id))) streamed_ids_.insert(PlaceOf(record->id));
  }
  std::erase_if(records_,
                [&](const Record* record) { return record->IsStep() && streamed_ids_.contains(PlaceOf(record->id)); });
}

RecordList Derivation::RecordsOf(const PlaceSpan& ids) const {
  const std::span<const Record* const> records = RecordsIn(ids, records_);
  return {records.begin(), records.end()};
}

std::vector<Derivation::Part> Derivation::Parts() const {
  std::vector<Part> parts;
  Place next = own_ids_.first;
  for (const Place& id : streamed_ids_) {
    if (next < id) parts.push_back({{next, id.Previous()}, false});
    parts.push_back({PlaceSpan::OfId(id), true});
    next = id.IdEnd().Next();
  }
  if (next <= own_ids_.last) parts.push_back({{next, own_ids_.last}, false});
  return parts;
}

std::vector<JobId> Derivation::IdsAt(const Place& place) const {
  if (place.form() != IdForm::kArrayRange) return {place.id()};
  std::vector<JobId> ids;
  for (const Record* record : RecordsOf(PlaceSpan::OfId(place))) {
    if (ids.empty() || ids.back() != record->id) ids.push_back(record->id);
  }
  return ids;
}

std::vector<Place> Derivation::HomesOfSteps(const Place& id, const RecordList& allocations) const {
  std::vector<Place> homes{id};
  for (const Record* record : allocations) {
    const Number raw_id = resolver_ ? RawIdClaimedBy(*record) : Number();
    if (raw_id && std::ranges::count(homes, PlaceOfRawId(raw_id)) == 0) homes.push_back(PlaceOfRawId(raw_id));
  }
  return homes;
}

std::unique_ptr<StreamedId> Derivation::Stream(const JobId& id) { return Stream(id, /*with_steps=*/true); }

std::unique_ptr<StreamedId> Derivation::Stream(const JobId& id, bool with_steps) {
  const Place place = PlaceOf(id);
  RecordList allocations, steps;
  const PlaceSpan span = PlaceSpan::OfId(place);
  for (const Record* record : RecordsIn(span, records_)) {
    if (record->id == id) (record->IsStep() ? steps : allocations).push_back(record);
  }
  if (!with_steps || !streamed_ids_.contains(place)) {
    const auto at_hand = [steps](std::size_t, StreamedId::Lot& lot) { lot.steps = steps; };
    return std::make_unique<StreamedId>(std::move(allocations), 1, at_hand, stored_.texts);
  }
  const StoredLots lots(archive_, resolver_ ? &*resolver_ : nullptr, HomesOfSteps(place, allocations));
  return std::make_unique<StreamedId>(std::move(allocations), lots.size(), lots, stored_.texts);
}

void Derivation::ObserveWhole(const PlaceSpan& ids, const JobObserver& observer) {
  DerivedJobs unused;
  AddJobsOfIds(RecordsOf(ids), stored_.texts, observer, unused);
}

DerivedJobs Derivation::JobsWithWideRanges(const JobObserver& observer, bool with_streamed_steps) {
  DerivedJobs derived{.doubts = doubts_};
  for (const Part& part : Parts()) {
    if (!part.is_streamed) {
      AddJobsOfIds(RecordsOf(part.ids), stored_.texts, observer, derived);
      continue;
    }
    const std::unique_ptr<StreamedId> id = Stream(part.ids.first.id(), with_streamed_steps);
    derived.doubts += id->doubts();
    for (const StreamedId::JobWithRuns& one : id->jobs()) {
      derived.jobs.push_back(one.job);
      if (observer) observer(one.job, one.runs);
    }
  }
  return derived;
}

void Derivation::ObserveRuns(const JobObserver& observer) { JobsWithWideRanges(observer, false); }

DerivedJobs Derivation::Jobs(const JobObserver& observer) {
  DerivedJobs derived = JobsWithWideRanges(observer, true);
  NarrowRanges(derived.jobs, stored_.texts, [&](Number array, const auto& visit) {
    for (const Segment* other : archive_.manifest().SegmentsIn(PlaceSpan::OfNumbers(*array, *array))) {
      if (other->key() < segment_.key()) visit(Derivation(archive_, *other).JobsWithWideRanges({}, false).jobs);
    }
  });
  return derived;
}

}  // namespace effarchive
