#include "model/rules/derive.h"

#include <algorithm>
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

void NarrowAllRanges(std::vector<Job>& jobs, TextPool& texts) {
  for (auto first = jobs.begin(); first != jobs.end();) {
    const auto last =
        std::find_if(first, jobs.end(), [&](const Job& job) { return job.id.number != first->id.number; });
    if ((last - 1)->id.form == IdForm::kArrayRange) NarrowRanges(std::span(first, last), texts);
    first = last;
  }
  std::erase_if(jobs, [](const Job& job) { return !job.id.number; });
}

}  // namespace

DerivedJobs DeriveJobs(RecordList records, TextPool& texts, NumberSpan wanted, const JobObserver& observer) {
  DerivedJobs derived;
  std::deque<Record> resolved;
  ResolveRawIds(records, resolved, derived.doubts);
  derived.jobs.reserve(records.size() - std::ranges::count_if(records, &Record::IsStep));
  const bool has_notes = std::ranges::any_of(records, [](const Record* record) { return bool{record->notes}; });

  RunFinder finder(texts);
  std::vector<const Run*> waiting, attempts;
  bool has_ranges = false;
  for (auto first = records.begin(), last = first; first != records.end(); first = last) {
    const JobId& id = (*first)->id;
    last = std::find_if(first + 1, records.end(), [&](const Record* record) { return record->id != id; });
    if (!wanted.Holds(id.number)) continue;
    has_ranges |= id.form == IdForm::kArrayRange;
    if (has_notes) SettleRepeatedHour(std::span(first, last), resolved, derived.doubts);
    for (const Run& run : finder.Find(std::span(first, last), derived.doubts)) waiting.push_back(&run);
    if (waiting.size() > 1) DropRevokedSiblings(waiting);
    while (!waiting.empty()) {
      TakeOneJob(waiting, attempts);
      derived.jobs.push_back(AddUp(attempts, texts));
      if (observer) observer(derived.jobs.back(), attempts);
    }
  }
  if (has_ranges) NarrowAllRanges(derived.jobs, texts);
  return derived;
}

}  // namespace effarchive
