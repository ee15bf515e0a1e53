#include "model/rules/fit.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "base/strings.h"
#include "model/rules/unite.h"
#include "model/scheduler.h"

namespace effarchive {
namespace {

constexpr std::int64_t kWidestZoneGap = 26 * kHour, kZoneStep = 15 * kMinute;
constexpr std::int64_t kCleanUpS = 10 * kMinute;  // Steps can outlast their job.

bool IsWithin(Number a, Number b, std::int64_t gap) { return a && b && std::abs(*a - *b) <= gap; }

bool IsFinal(const Record& record) { return record.state != State::kUnknown && !IsSnapshot(record); }

bool IsFromLog(const Record& record) { return Describe(record.source).trust <= Trust::kSummary; }

bool DiffersByZone(const Record& a, const Record& b) {
  if (IsFinal(a) && IsFinal(b) && a.state != b.state) return false;
  const Number shift = (a.submit - b.submit).Or(a.start - b.start).Or(a.end - b.end);
  if (!IsWithin(shift, 0, kWidestZoneGap) || shift == 0 || *shift % kZoneStep != 0) return false;
  // A run that spans a change to or from summer time is an hour further out at its end.
  const auto agrees = [&](Number other) {
    return !other || other == shift || IsWithin(other, shift + kHour, 0) || IsWithin(other, shift - kHour, 0);
  };
  const bool has_same_length =
      !a.elapsed_s || !b.elapsed_s || a.elapsed_s == b.elapsed_s || IsSnapshot(a) || IsSnapshot(b);
  const bool was_started_twice = IsRequeueing(a.state) && (IsWithin(a.end, b.submit, kMinute) ||
                                                           IsWithin(b.end, a.submit, kMinute) || IsSnapshot(b));
  return agrees(a.start - b.start) && agrees(a.end - b.end) && has_same_length && !was_started_twice;
}

// One job cannot run twice at once. A minute's slack allows for sources, and spreadsheets, that drop the seconds.
bool RunAtOnce(const Record& a, const Record& b) {
  if (!a.start || !b.start) return false;
  const auto drops_seconds_of = [](const Record& coarse, const Record& exact) {
    return coarse.start == exact.start / kMinute * kMinute && IsWithin(coarse.elapsed_s, exact.elapsed_s, 0);
  };
  return std::min(LastMoment(a), LastMoment(b)) - std::max(a.start, b.start) > kMinute || drops_seconds_of(a, b) ||
         drops_seconds_of(b, a);
}

Fit FitBySubmit(const Record& allocation, const Record& run, Zones zones) {
  if (allocation.submit == run.submit) return Fit::kSameSubmit;
  if (zones == Zones::kMayDiffer && DiffersByZone(allocation, run)) return Fit::kOtherZone;
  return RunAtOnce(allocation, run) ? Fit::kDuring : Fit::kNone;
}

// For a run whose end is unknown. Without a run time, a record does not say when the run was last seen.
bool MayGoOnUntil(const Record& run, Number moment) {
  return moment - LastMoment(run) <= (run.elapsed_s ? kLongestSilenceS : kLongestSilenceS + run.time_limit_s.OrZero());
}

bool Holds(const Record& run, Number moment) {
  return moment >= FirstMoment(run) && (run.end ? moment <= run.end + kCleanUpS : MayGoOnUntil(run, moment));
}

Fit FitByOtherStamps(const Record& allocation, const Record& run, Zones zones) {
  if (IsWithin(allocation.start, run.start, 0) || IsWithin(allocation.end, run.end, 0)) return Fit::kSameTiming;
  if (allocation.start && run.start) {
    if (zones == Zones::kMayDiffer && DiffersByZone(allocation, run)) return Fit::kOtherZone;
    if (RunAtOnce(allocation, run)) return Fit::kDuring;
  } else if (Holds(run, LastMoment(allocation)) || Holds(allocation, LastMoment(run))) {
    return Fit::kDuring;
  }
  const bool is_from_log = IsFromLog(allocation) && !IsRequeueing(allocation.state) && !IsRequeueing(run.state);
  return is_from_log && IsWithin(LastMoment(allocation), LastMoment(run), kWidestZoneGap) ? Fit::kNearby : Fit::kNone;
}

Fit FitUndated(const Record& allocation, const Record& run) {
  const auto is_superseded = [](const Record& record) {
    return IsRequeueing(record.state) || record.state == State::kResizing;
  };
  if (IsFinal(allocation) && IsFinal(run) && allocation.state != run.state &&
      (is_superseded(allocation) || is_superseded(run))) {
    return Fit::kNone;
  }
  if (IsWithin(allocation.elapsed_s, run.elapsed_s, 0)) return Fit::kSameTiming;
  const bool are_two_attempts = is_superseded(allocation) && is_superseded(run) && allocation.source == run.source &&
                                allocation.elapsed_s && run.elapsed_s;
  if (are_two_attempts) return Fit::kNone;
  return allocation.state == run.state ? Fit::kSameState : Fit::kPossible;
}

}  // namespace

// A job that the clock starts, as scrontab's are, has runs that look like one run in many zones.
Zones ZonesOf(std::span<const Record* const> allocations) {
  constexpr std::size_t kMostLookalikes = 6;  // Three zones' copies of two attempts that are alike by chance.
  if (allocations.size() <= kMostLookalikes) return Zones::kMayDiffer;
  std::map<std::pair<std::int64_t, Number>, std::set<Number>> lookalikes;
  for (const Record* record : allocations) {
    const Number moment = record->start.Or(record->end).Or(record->submit);
    if (!moment) continue;
    std::set<Number>& moments = lookalikes[{*moment % kZoneStep, record->elapsed_s}];
    moments.insert(moment);
    if (moments.size() > kMostLookalikes) return Zones::kAlike;
  }
  return Zones::kMayDiffer;
}

bool MayShareCluster(const Record& a, const Record& b) {
  // Slurm lowers the case of a cluster's name, and people who type it may not.
  return Describe(a.source).scheduler == Describe(b.source).scheduler &&
         (NamesAgree(a.cluster, b.cluster) || EqualsIgnoringCase(a.cluster.view(), b.cluster.view()));
}

Fit AllocationFit(const Record& allocation, const Record& run, Zones zones) {
  if (!MayShareCluster(allocation, run)) return Fit::kNone;
  const auto own_fit = SchedulerOf(run).fit;
  if (const std::optional<Fit> fit = own_fit ? own_fit(allocation, run) : std::nullopt) return *fit;
  if (allocation.submit && allocation.submit == run.submit && allocation.cluster && run.cluster) {
    return FitBySubmit(allocation, run, zones);  // Even if the user was renamed between two dumps.
  }
  if (!NamesAgree(allocation.user, run.user)) return Fit::kNone;
  if (allocation.submit && run.submit) return FitBySubmit(allocation, run, zones);
  if (!FirstMoment(allocation) || !FirstMoment(run)) return FitUndated(allocation, run);
  return FitByOtherStamps(allocation, run, zones);
}

std::optional<Fit> FitApartFromOtherAttempts(const Record& allocation, const Record& run) {
  if (!allocation.submit || allocation.submit != run.submit || allocation.start == run.start) return std::nullopt;
  const bool overlap = allocation.start && run.start &&
                       std::max(allocation.start, run.start) < std::min(LastMoment(allocation), LastMoment(run));
  return overlap ? std::nullopt : std::optional(Fit::kNone);
}

Fit StepFit(const Record& step, const Record& run) {
  if (!MayShareCluster(step, run)) return Fit::kNone;
  const Number moment = step.start.Or(step.end - step.elapsed_s).Or(step.end);
  if (!moment || !FirstMoment(run)) {
    if (IsWithin(step.elapsed_s, run.elapsed_s, 2)) return Fit::kSameTiming;
    return IsSnapshot(step) == IsSnapshot(run) ? Fit::kSameState : Fit::kPossible;
  }
  const Number start = run.start.Or(run.end - run.elapsed_s);
  if (start && moment >= start && (run.end ? moment <= run.end : MayGoOnUntil(run, moment))) return Fit::kDuring;
  const bool has_only_end = !run.submit && !run.start;
  return Holds(run, moment) || (has_only_end && moment <= run.end) || IsWithin(moment, start, kMinute) ? Fit::kPossible
                                                                                                       : Fit::kNone;
}

std::int64_t LeewaySeconds(const Record& record, Zones zones) {
  if (record.IsStep()) return kCleanUpS;
  if (const Number own = SchedulerOf(record).leeway_s) return *own;
  return zones == Zones::kMayDiffer || IsFromLog(record) ? kWidestZoneGap : kCleanUpS;
}

}  // namespace effarchive
