// Runs the rules over a segment's records, and over those in other segments that bear on its jobs.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "archive/store/archive.h"
#include "model/rules/raw_ids.h"
#include "model/rules/streamed_id.h"

namespace effarchive {

// It owns the texts of the jobs that it gives. Not for use while other threads write records.
class Derivation {
 public:
  Derivation(const Archive& archive, const Segment& segment);
  Derivation(const Derivation&) = delete;
  Derivation& operator=(const Derivation&) = delete;

  // The segment's own, as LoadRecords gives them.
  RecordBatch& stored() { return stored_; }

  // All the segment's jobs. The observer's runs may lack their lists of steps.
  DerivedJobs Jobs(const JobObserver& observer = {});
  // Quicker, for those who ask only whose the jobs were and when they ran: what steps measured may be missing.
  void ObserveRuns(const JobObserver& observer);

  // For those who list steps. The segment's ids in order: each part is either some whole ids, or one whose steps are
  // streamed.
  struct Part {
    PlaceSpan ids;
    bool is_streamed;
  };
  std::vector<Part> Parts() const;
  void ObserveWhole(const PlaceSpan& ids, const JobObserver& observer);
  // For any one id. It must not outlast this.
  std::unique_ptr<StreamedId> Stream(const JobId& id);
  // The ids at a place. Only ranges can be several.
  std::vector<JobId> IdsAt(const Place& place) const;

 private:
  void NoteCutIds(const Segment& segment);
  void Borrow(const std::vector<const Segment*>& linked);
  void ChooseStreamedIds();
  bool IsStepOfCutId(const Record& record) const;
  std::vector<Place> HomesOfSteps(const Place& id, const RecordList& allocations) const;
  std::unique_ptr<StreamedId> Stream(const JobId& id, bool with_steps);
  DerivedJobs JobsWithWideRanges(const JobObserver& observer, bool with_streamed_steps);
  RecordList RecordsOf(const PlaceSpan& ids) const;

  const Archive& archive_;
  const Segment segment_;
  const PlaceSpan own_ids_;

  RecordBatch stored_, borrowed_;
  std::deque<Record> resolved_;
  std::optional<RawIdResolver> resolver_;
  Doubts doubts_;            // Of the resolving.
  std::set<Place> cut_ids_;  // Those that it has met.
  std::set<Place> streamed_ids_;
  RecordList records_;  // Those of its own ids, sorted and resolved, but for the steps that are streamed.
};

}  // namespace effarchive
