#include "archive/write/updater.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <stdexcept>

#include "archive/derivation.h"
#include "archive/jobs.h"
#include "archive/links.h"
#include "archive/records.h"
#include "archive/write/task_spans.h"
#include "base/parallel.h"

namespace effarchive {
namespace {

// In a gap. So many ordinary jobs nearly fill a segment.
constexpr std::int64_t kNumbersInTerritory = 8192;

// A fault here would lose records, so it had better lose the transaction.
void Ensure(bool holds, const char* otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

}  // namespace

PlaceSpan Updater::TerritoryOf(const Place& place) const {
  const std::int64_t first = place.number / kNumbersInTerritory * kNumbersInTerritory;
  PlaceSpan territory = PlaceSpan::OfNumbers(first, first + kNumbersInTerritory - 1);
  const auto next = before_.segments.upper_bound(place);
  if (next != before_.segments.end()) territory.last = std::min(territory.last, next->first.Previous());
  if (next == before_.segments.begin()) return territory;
  const PlaceSpan& previous = std::prev(next)->second.span;
  if (previous.Holds(place)) return previous;
  territory.first = std::max(territory.first, previous.last.Next());
  return territory;
}

bool Updater::IsWorthWriting(const PlaceSpan& territory, std::size_t added_records) const {
  auto records = static_cast<std::int64_t>(added_records);
  for (const Segment* segment : before_.SegmentsIn(territory)) records += segment->record_count;
  return records >= archive_.segment_weight() / 12;
}

void Updater::Add(const PlaceSpan& territory, NumberedRecords records) {
  RecordBatch stored;
  for (const Segment* segment : before_.SegmentsIn(territory)) LoadRecords(archive_, *segment, stored);
  for (const Record& record : stored.records) records.push_back(NumberedRecord::Of(record));
  Replace(territory, std::move(records));
}

void Updater::Replace(const PlaceSpan& territory, NumberedRecords records) {
  std::unique_lock lock(mutex_);
  Ensure(territory == TerritoryOf(territory.first) && territories_written_.insert(territory.first).second,
         "a territory is written twice");
  lock.unlock();
  std::vector<Segment> replaced;
  for (const Segment* segment : before_.SegmentsIn(territory)) {
    archive_.RemoveSegment(segment->key());
    replaced.push_back(*segment);
  }
  Write(territory, std::move(records), std::move(replaced));
}

void Updater::Write(const PlaceSpan& span, NumberedRecords records, std::vector<Segment> replaced) {
  for (const Segment& segment : WriteSegments(archive_, span, std::move(records), std::move(replaced))) {
    archive_.SetSegment(segment);
    const std::lock_guard lock(mutex_);
    written_.insert(segment.key());
  }
}

void Updater::Finish(const WaitingRecords* waiting) {
  if (waiting) Rewrite(waiting);
  Rewrite(nullptr);  // Only now is it known how many of those records were repeats.
  DeriveOutdatedJobs();
}

bool Updater::Task::IsHeavy() const {
  std::int64_t weight = 0;
  for (const Segment& segment : stored) weight += segment.weight;
  for (const WaitingRecords::Pile* pile : piles) weight += span.Holds(pile->span) ? pile->weight : 0;
  return weight > kHeavyWeight;
}

std::vector<Updater::Task> Updater::PlanTasks(std::span<const WaitingRecords::Pile> piles) const {
  const Manifest& manifest = archive_.manifest();
  std::vector<Load> loads;
  for (const auto& [key, segment] : manifest.segments) loads.push_back({segment.span, segment.weight, true});
  for (const WaitingRecords::Pile& pile : piles) loads.push_back({pile.span, pile.weight, false});

  std::vector<Task> tasks;
  for (const PlaceSpan& span : DivideAmongTasks(std::move(loads), archive_.segment_weight())) {
    Task& task = tasks.emplace_back(Task{span});
    for (const Segment* segment : manifest.SegmentsIn(span)) task.stored.push_back(*segment);
  }
  for (const WaitingRecords::Pile& pile : piles) {
    auto task = std::ranges::lower_bound(tasks, pile.span.first, {}, [](const Task& one) { return one.span.last; });
    for (; task != tasks.end() && task->span.Overlaps(pile.span); ++task) task->piles.push_back(&pile);
  }
  std::erase_if(tasks, [&](const Task& task) { return !IsNeeded(task); });
  return tasks;
}

// A segment of the wrong size is left alone unless it is being written anyway, as all are when the rules change.
bool Updater::IsNeeded(const Task& task) const {
  const std::int64_t most = archive_.segment_weight();
  return !task.piles.empty() || std::ranges::any_of(task.stored, [&](const Segment& segment) {
    const bool is_written = written_.contains(segment.key());
    const bool can_be_united = segment.weight < most / 4 && task.stored.size() > 1;
    const bool may_be_cut = segment.weight > 2 * most && !is_written;
    return !task.span.Holds(segment.span) || (is_written && can_be_united) ||
           (HasOtherRules() && (can_be_united || may_be_cut));
  });
}

void Updater::Rewrite(const WaitingRecords* waiting) {
  const std::span<const WaitingRecords::Pile> piles =
      waiting ? waiting->piles() : std::span<const WaitingRecords::Pile>();
  std::vector<Task> tasks = PlanTasks(piles);
  std::map<SegmentKey, Segment> shared;  // By several tasks, so that none of them may remove its blocks.
  std::atomic<std::int64_t> unread = 0;
  for (const WaitingRecords::Pile& pile : piles) unread += pile.count;
  for (const Task& task : tasks) {
    for (const Segment& segment : task.stored) {
      if (!task.span.Holds(segment.span) && !shared.emplace(segment.key(), segment).second) continue;
      archive_.RemoveSegment(segment.key());
      unread += segment.record_count;
    }
  }
  ForEachInParallelUnlessHeavy(std::move(tasks), std::mem_fn(&Task::IsHeavy),
                               [&](const Task& task) { unread -= Perform(task, waiting); });
  Ensure(unread == 0, "a rewriting has not taken each record once");
  for (const auto& [key, segment] : shared) RemoveBlocks(archive_, segment);
}

// Returns how many records it took.
std::int64_t Updater::Perform(const Task& task, const WaitingRecords* waiting) {
  std::deque<RecordBatch> batches(1);
  NumberedRecords records = waiting ? waiting->Gather(task.piles, task.span, batches.front()) : NumberedRecords();
  std::vector<Segment> replaced;
  for (const Segment& segment : task.stored) {
    const bool is_whole = task.span.Holds(segment.span);
    if (is_whole) replaced.push_back(segment);
    LoadRecords(archive_, segment, batches.emplace_back());
    for (const Record& record : batches.back().records) {
      if (is_whole || task.span.Holds(PlaceOf(record))) records.push_back(NumberedRecord::Of(record));
    }
  }
  const std::int64_t count = std::ssize(records);
  Write(task.span, std::move(records), std::move(replaced));
  return count;
}

bool Updater::HasOtherRules() const { return before_.rules_version != kRulesVersion; }

void Updater::DeriveOutdatedJobs() {
  Manifest& manifest = archive_.manifest();
  std::set<SegmentKey> outdated = OutdatedSegments(before_, manifest, written_);
  if (HasOtherRules() || before_.subtotal_names != TodaysSubtotalNames()) {
    for (const auto& [key, segment] : manifest.segments) {
      if (!written_.contains(key)) outdated.insert(key);
    }
  }
  std::vector<Segment> redone;  // The manifest is being read meanwhile.
  ForEachSegmentInParallel(manifest, outdated, [&](Segment segment) {
    Derivation derivation(archive_, segment);
    JobsWriter jobs(segment);
    jobs.Add(derivation.Jobs());
    jobs.Store(archive_);
    const std::lock_guard lock(mutex_);
    redone.push_back(segment);
  });
  for (const Segment& segment : redone) archive_.SetSegment(segment);
  manifest.rules_version = kRulesVersion;
  manifest.subtotal_names = TodaysSubtotalNames();
}

}  // namespace effarchive
