#include "housekeeping/record_selection.h"

#include <algorithm>
#include <set>

#include "archive/codec/bytes.h"
#include "archive/links.h"
#include "housekeeping/run_verdicts.h"
#include "model/rules/attempts.h"

namespace effarchive {
namespace {

using Runs = std::span<const Run* const>;

// For a record that belongs to no job.
Job AsJob(const Record& record) {
  Job job{.submit = record.submit, .start = record.start, .end = record.end, .elapsed_s = record.elapsed_s};
  static_cast<CommonFields&>(job) = static_cast<const CommonFields&>(record);
  return job;
}

// Whether its runs start afresh, as those of a job from scrontab do. A requeued job's runs carry on from each other,
// and one that was run again by hand has seldom been completed more than twice.
bool LooksRecurring(Runs runs) {
  constexpr std::size_t kMostRequeues = 100;
  constexpr std::ptrdiff_t kMostCompletions = 2;
  const auto state_of = [](const Run* run) { return run->united->state; };
  return runs.size() > kMostRequeues || std::ranges::count(runs, State::kCompleted, state_of) > kMostCompletions;
}

// Some of a job's runs as a job, which is known by the same names.
Job PartOf(const Job& job, Runs runs, TextPool& texts) {
  Job part = AddUp(runs, texts);
  for (const auto name : {&Job::user, &Job::account, &Job::cluster}) part.*name = job.*name;
  return part;
}

// What goes of one job.
struct Judgement {
  std::vector<bool> run_goes;
  bool goes_whole = false;
  std::optional<Job> part;  // Else what the runs that go add up to, if any do.

  std::int64_t CountGoing() const { return std::ranges::count(run_goes, true); }
};

// A recurring job never ends, and would outlast any retention rule. So where the whole is not taken, its runs may be.
Judgement Judge(const Job& job, Runs runs, const JobChoice& choice, TextPool& texts) {
  Judgement stays{std::vector(runs.size(), false)};
  if (choice.sieve.Takes(job, runs))
    return choice.spares(job) ? stays : Judgement{std::vector(runs.size(), true), true};
  if (runs.size() < 2 || !(LooksRecurring(runs) || choice.sieve.KnowsToRecur(job))) return stays;
  Judgement judgement = stays;
  std::vector<const Run*> going;
  for (std::size_t first = 0, end = 1; end <= runs.size(); ++end) {
    if (end < runs.size() && runs[end - 1]->united->state == State::kResizing) continue;
    const Runs some = runs.subspan(first, end - first);
    if (some.size() < runs.size() && choice.sieve.Takes(PartOf(job, some, texts), some)) {
      std::fill_n(judgement.run_goes.begin() + first, some.size(), true);
      going.insert(going.end(), some.begin(), some.end());
    }
    first = end;
  }
  if (going.empty()) return stays;
  judgement.part = PartOf(job, going, texts);
  return choice.spares(*judgement.part) ? stays : judgement;
}

}  // namespace

// Not by a range of tasks, which is narrowed after it is observed.
std::uint64_t IdentityOf(const Job& job) {
  ByteWriter out;
  out.Fields(job.id.number, static_cast<int>(job.id.form), job.id.index, job.submit, job.start, job.cluster.hash(),
             job.user.hash(), job.account.hash());
  return Hash(out.bytes());
}

RecordSelection SelectByJobs(const Archive& archive, const Segment& segment, Derivation& derivation,
                             const JobChoice& choice, const GoingVisitor& on_going) {
  TextPool texts;
  RunVerdicts verdicts;
  bool has_going_run = false;
  // Only a job that the segment may have records of.
  const auto judge = [&](const Job& job, Runs runs) {
    const JobId raw{job.raw_id.Or(job.id.number), IdForm::kRaw};
    const bool may_have_shown = segment.span.Overlaps(PlaceSpan::OfId(PlaceOf(job.id)));
    const bool may_have_raw = segment.raw_only.Holds(raw.number);
    Judgement judgement = may_have_shown || may_have_raw ? Judge(job, runs, choice, texts) : Judgement();
    has_going_run |= judgement.CountGoing() > 0;
    if (may_have_shown) verdicts.Add(job.id, runs, judgement.run_goes);
    if (may_have_raw) verdicts.Add(raw, runs, judgement.run_goes);
    return judgement;
  };
  const Manifest& manifest = archive.manifest();
  for (const SegmentKey key : LinkedSegments(manifest, segment)) {
    const Segment& other = manifest.segments.at(key);
    const bool may_own_records = key < segment.key() || !segment.raw_only.IsEmpty();
    if (may_own_records && !OwnIds(manifest, other).IsEmpty()) Derivation(archive, other).ObserveRuns(judge);
  }
  std::set<std::uint64_t> going;
  const auto judge_own = [&](const Job& job, Runs runs) {
    const Judgement judgement = judge(job, runs);
    if (judgement.goes_whole) going.insert(IdentityOf(job));
    if (judgement.part) on_going(*judgement.part, judgement.CountGoing());
  };
  for (const Job& job : derivation.Jobs(judge_own).jobs) {
    if (going.contains(IdentityOf(job))) on_going(job, 0);
  }

  RecordSelection selection;
  for (const Record& record : derivation.stored().records) {
    const bool goes_alone = choice.sieve.Takes(AsJob(record));
    selection.goes.push_back((goes_alone || has_going_run) && verdicts.Goes(record).value_or(goes_alone));
    selection.has_change |= selection.goes.back();
  }
  return selection;
}

RecordSelection SelectByInputs(Derivation& derivation, const std::set<InputId>& inputs, const GoingVisitor& on_going) {
  const auto is_to_go = [&](InputId id) { return inputs.contains(id); };
  const auto has_no_other = [&](const Record& record) {
    return record.inputs && std::ranges::all_of(DecodeInputSet(record.inputs), is_to_go);
  };
  const auto cannot_keep_job = [&](const Record* record) {
    return has_no_other(*record) || Describe(record->source).trust == Trust::kHint;
  };
  const auto run_goes = [&](const Run* run) { return std::ranges::all_of(run->records, cannot_keep_job); };
  std::set<std::uint64_t> going;
  const auto observe = [&](const Job& job, std::span<const Run* const> runs) {
    if (std::ranges::all_of(runs, run_goes)) going.insert(IdentityOf(job));
  };
  for (const Job& job : derivation.Jobs(observe).jobs) {
    if (going.contains(IdentityOf(job))) on_going(job, 0);
  }

  RecordSelection selection;
  for (const Record& record : derivation.stored().records) {
    selection.goes.push_back(has_no_other(record));
    selection.has_change |= std::ranges::any_of(DecodeInputSet(record.inputs), is_to_go);
  }
  return selection;
}

}  // namespace effarchive
