#include "housekeeping/record_selection.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "archive/codec/bytes.h"
#include "archive/records.h"
#include "model/rules/fit.h"
#include "model/rules/run_calendar.h"

namespace effarchive {
namespace {

struct JudgedRun {
  Record run;
  bool goes = false;
};

// The runs that a segment's records may belong to.
class RunIndex {
 public:
  void Add(const Job& job, const Record& run, bool goes) {
    by_id_[run.id].Add(runs_.size(), run);
    by_id_[JobId{job.raw_id.Or(run.id.number), IdForm::kRaw}].Add(runs_.size(), run);
    runs_.push_back({run, goes});
  }

  // A record follows the run that it fits best. One that fits several alike counts in none, and goes if any does, or it
  // would come to count in the other. Nothing if it has no run.
  std::optional<bool> Goes(const Record& record) const {
    const auto calendar = by_id_.find(record.id);
    if (calendar == by_id_.end()) return std::nullopt;
    std::optional<std::pair<Fit, bool>> best;
    const std::int64_t leeway_s = std::max(kNearS, LeewaySeconds(record, Zones::kMayDiffer));
    for (const std::size_t near : calendar->second.Near(record, leeway_s)) {
      const auto& [run, goes] = runs_[near];
      const Fit fit = record.IsStep() ? StepFit(record, run) : AllocationFit(record, run, Zones::kMayDiffer);
      if (fit != Fit::kNone || IsNear(record, run)) best = std::max(best, std::optional(std::pair(fit, goes)));
    }
    return best ? std::optional(best->second) : std::nullopt;
  }

 private:
  static constexpr std::int64_t kNearS = 2 * kDay;

  // As the steps of a dump that was read in another zone are.
  static bool IsNear(const Record& record, const Record& run) {
    return MayShareCluster(record, run) && FirstMoment(record) <= LastMoment(run) + kNearS &&
           FirstMoment(run) <= LastMoment(record) + kNearS;
  }

  std::deque<JudgedRun> runs_;
  std::map<JobId, RunCalendar> by_id_;
};

// For a record that belongs to no job.
Job AsJob(const Record& record) {
  Job job{.submit = record.submit, .start = record.start, .end = record.end, .elapsed_s = record.elapsed_s};
  static_cast<CommonFields&>(job) = record;
  return job;
}

}  // namespace

// Not by a range of tasks, which is narrowed after it is observed.
std::uint64_t IdentityOf(const Job& job) {
  ByteWriter out;
  out.Fields(job.id.number, static_cast<int>(job.id.form), job.id.index, job.submit, job.start, job.cluster.hash(),
             job.user.hash(), job.account.hash());
  return Hash(out.bytes());
}

RecordSelection SelectByJobs(const Archive& archive, SegmentKey key, const JobTest& goes,
                             const std::function<void(const Job&)>& on_job) {
  RunIndex index;
  std::set<std::uint64_t> going;
  const auto observe = [&](const Job& job, std::span<const Run* const> runs) {
    const bool job_goes = goes(job, runs);
    if (job_goes) going.insert(IdentityOf(job));
    for (const Run* run : runs) index.Add(job, *run->united, job_goes);
  };
  std::deque<RecordBatch> batches;
  for (const SegmentKey linked : LinkedSegments(archive.manifest(), key)) {
    DeriveSegment(archive, linked, batches.emplace_back(), observe);
  }
  RecordBatch& own = batches.emplace_back();
  for (const Job& job : DeriveSegment(archive, key, own, observe).jobs) {
    if (going.contains(IdentityOf(job))) on_job(job);
  }

  RecordSelection selection;
  for (const Record& record : std::span(own.records).first(archive.FindSegment(key).record_count)) {
    const bool goes_alone = goes(AsJob(record), {});
    selection.goes.push_back((goes_alone || !going.empty()) && index.Goes(record).value_or(goes_alone));
    selection.has_change |= selection.goes.back();
  }
  return selection;
}

RecordSelection SelectByInputs(const Archive& archive, SegmentKey key, const std::set<InputId>& inputs,
                               const std::function<void(const Job&)>& on_job) {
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
  RecordBatch own;
  for (const Job& job : DeriveSegment(archive, key, own, observe).jobs) {
    if (going.contains(IdentityOf(job))) on_job(job);
  }

  RecordSelection selection;
  for (const Record& record : std::span(own.records).first(archive.FindSegment(key).record_count)) {
    selection.goes.push_back(has_no_other(record));
    selection.has_change |= std::ranges::any_of(DecodeInputSet(record.inputs), is_to_go);
  }
  return selection;
}

}  // namespace effarchive
