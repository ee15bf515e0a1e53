#include "model/rules/derive.h"

#include <algorithm>
#include <array>
#include <set>

#include "model/rules/attempts.h"
#include "model/rules/ranges.h"
#include "model/rules/raw_ids.h"
#include "model/rules/repeated_hour.h"

namespace effarchive {
namespace {

// Moves the first of `waiting`, and the runs that continue it, to `attempts`.
void TakeOneJob(std::vector<const Run*>& waiting, std::vector<const Run*>& attempts) {
  attempts.clear();
  std::erase_if(waiting, [&](const Run* run) {
    if (!attempts.empty() && !IsFurtherAttempt(*attempts.back()->united, *run->united)) return false;
    attempts.push_back(run);
    return true;
  });
}

// A federation queues a job on several clusters, and revokes it on all but the one that runs it.
void DropRevokedSiblings(std::vector<const Run*>& runs) {
  const auto is_revoked = [](const Run* run) { return run->united->state == State::kRevoked; };
  if (std::ranges::none_of(runs, is_revoked)) return;
  std::set<Text> users;
  for (const Run* run : runs) {
    if (!is_revoked(run)) users.insert(run->united->user);
  }
  std::erase_if(runs, [&](const Run* run) { return is_revoked(run) && users.contains(run->united->user); });
}

void AddUpSteps(Run& run) {
  StepCensus census;
  for (const Record* step : run.steps) census.Count(*step);
  if (census.HasUnnamed()) std::erase_if(run.steps, [&](const Record* step) { return census.IsSeenTwice(*step); });
  for (const Record* step : run.steps) run.totals.Add(*step, *run.united);
}

}  // namespace

void ForEachJobOfId(std::span<const Run> runs, const std::function<void(std::span<const Run* const>)>& take) {
  if (runs.size() == 1) return take(std::array{runs.data()});
  std::vector<const Run*> waiting, attempts;
  for (const Run& run : runs) waiting.push_back(&run);
  DropRevokedSiblings(waiting);
  while (!waiting.empty()) {
    TakeOneJob(waiting, attempts);
    take(attempts);
  }
}

void AddJobsOfIds(RecordList records, TextPool& texts, const JobObserver& observer, DerivedJobs& derived) {
  if (derived.jobs.empty()) derived.jobs.reserve(records.size() - std::ranges::count_if(records, &Record::IsStep));
  const bool has_notes = std::ranges::any_of(records, [](const Record* record) { return bool{record->notes}; });
  const std::function add_job = [&](std::span<const Run* const> attempts) {
    derived.jobs.push_back(AddUp(attempts, texts));
    if (observer) observer(derived.jobs.back(), attempts);
  };

  RunFinder finder(texts);
  std::deque<Record> storage;
  for (auto first = records.begin(), last = first; first != records.end(); first = last) {
    const JobId id = (*first)->id;
    last = std::find_if(first + 1, records.end(), [&](const Record* record) { return record->id != id; });
    if (!storage.empty()) storage.clear();
    if (has_notes) SettleRepeatedHour(std::span(first, last), storage, derived.doubts);
    const auto first_step = std::ranges::find_if(first, last, &Record::IsStep);
    const std::span<Run> runs = finder.Find(std::span(first, first_step), derived.doubts);
    finder.PlaceSteps(std::span(first_step, last), storage, texts, derived.doubts);
    for (Run& run : runs) {
      AddUpSteps(run);
      derived.doubts.runs_without_first_steps += LacksFirstSteps(run);
    }
    ForEachJobOfId(runs, add_job);
  }
}

DerivedJobs DeriveJobs(RecordList records, TextPool& texts, const JobObserver& observer) {
  DerivedJobs derived;
  std::deque<Record> resolved;
  if (std::ranges::any_of(records, HasRawIdOnly)) {
    RawIdResolver(records).Resolve(records, resolved, derived.doubts);
    SortRecords(records);
  }
  AddJobsOfIds(std::move(records), texts, observer, derived);
  NarrowRanges(derived.jobs, texts);
  return derived;
}

}  // namespace effarchive
