#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "archive/store/archive.h"
#include "archive/write/waiting_records.h"

namespace effarchive {

// Changes an archive's records, and keeps its segments within their bounds and its jobs in step.
//
// A change comes in two rounds. In the first, any number of threads each write territories: the segments that the
// archive had at the start, and pieces of the gaps between them. Each territory may be written once. Whatever else is
// to be added waits for Finish.
class Updater {
 public:
  explicit Updater(Archive& archive) : archive_(archive), before_(archive.manifest()) {}

  PlaceSpan TerritoryOf(const Place& place) const;
  // Whether the territory would have enough for a segment of its own.
  bool IsWorthWriting(const PlaceSpan& territory, std::size_t added_records) const;

  // Unites `records` with those that the territory has.
  void Add(const PlaceSpan& territory, NumberedRecords records);
  // Stores `records` in place of those that it has.
  void Replace(const PlaceSpan& territory, NumberedRecords records);

  // Adds what waits, unites the segments that have become small, and derives again the jobs that any of this, or new
  // rules, bear on. Call it last, before Commit.
  void Finish(const WaitingRecords* waiting = nullptr);

 private:
  struct Task {
    PlaceSpan span;
    std::vector<Segment> stored;  // All that overlap it.
    std::vector<const WaitingRecords::Pile*> piles;

    bool IsHeavy() const;
  };

  std::vector<Task> PlanTasks(std::span<const WaitingRecords::Pile> piles) const;
  bool IsNeeded(const Task& task) const;
  void Rewrite(const WaitingRecords* waiting);
  std::int64_t Perform(const Task& task, const WaitingRecords* waiting);
  void Write(const PlaceSpan& span, NumberedRecords records, std::vector<Segment> replaced);
  bool HasOtherRules() const;
  void DeriveOutdatedJobs();

  Archive& archive_;
  const Manifest before_;
  std::mutex mutex_;
  std::set<SegmentKey> territories_written_, written_;
};

}  // namespace effarchive
