#include "housekeeping/run_verdicts.h"

namespace effarchive {
namespace {

constexpr std::int64_t kNearS = 2 * kDay;

// As the steps of a dump that was read in another zone are.
bool IsNear(const Record& record, const Record& run) {
  return MayShareCluster(record, run) && FirstMoment(record) <= LastMoment(run) + kNearS &&
         FirstMoment(run) <= LastMoment(record) + kNearS;
}

}  // namespace

void RunVerdicts::Add(JobId id, std::span<const Run* const> runs, const std::vector<bool>& goes) {
  id.range = texts_.Intern(id.range);
  RunCalendar& calendar = by_id_[id];
  const std::size_t job = verdicts_.size();
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Record& run = *runs[i]->united;
    calendar.Add(verdicts_.size(), run, i + 1 < runs.size() ? OverBy(run, *runs[i + 1]->united) : Number());
    InternTexts(verdicts_.emplace_back(Verdict{run, job, goes[i]}).run, kForEachRecordField, texts_);
  }
}

std::optional<RunVerdicts::Match> RunVerdicts::BestMatch(const Record& record,
                                                         const std::vector<std::size_t>& candidates) const {
  std::optional<Match> best;
  for (const std::size_t candidate : candidates) {
    const Verdict& verdict = verdicts_[candidate];
    const Fit fit =
        record.IsStep() ? StepFit(record, verdict.run) : AllocationFit(record, verdict.run, Zones::kMayDiffer);
    if (fit == Fit::kNone && !IsNear(record, verdict.run)) continue;
    const bool wins_tie = best && fit == best->fit && (verdict.job == best->verdict->job || !best->verdict->goes);
    if (!best || fit > best->fit || wins_tie) best = {fit, &verdict};
  }
  return best;
}

std::optional<bool> RunVerdicts::Goes(const Record& record) const {
  const auto found = by_id_.find(record.id);
  if (found == by_id_.end()) return std::nullopt;
  const RunCalendar& calendar = found->second;
  // A job from scrontab has a thousand runs within two days, so those are tried only if one of them may fit better.
  const Fit unbeaten = record.IsStep() ? Fit::kPossible : Fit::kSameTiming;
  std::optional<Match> best = BestMatch(record, calendar.Near(record, LeewaySeconds(record, Zones::kAlike)));
  if (!best || best->fit < unbeaten)
    best = BestMatch(record, calendar.Near(record, std::max(kNearS, LeewaySeconds(record, Zones::kMayDiffer))));
  return best ? std::optional(best->verdict->goes) : std::nullopt;
}

}  // namespace effarchive
