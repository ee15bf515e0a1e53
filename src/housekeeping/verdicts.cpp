#include "housekeeping/verdicts.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "archive/records.h"
#include "model/rules/fit.h"
#include "model/rules/run_calendar.h"

namespace effarchive {
namespace {

struct JudgedRun {
  Record run;
  bool goes = false;
};

// The runs that a partition's records may belong to.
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
  return {.cluster = record.cluster,
          .user = record.user,
          .account = record.account,
          .submit = record.submit,
          .start = record.start,
          .end = record.end,
          .elapsed_s = record.elapsed_s};
}

Verdicts JudgeByJobs(const Archive& archive, PartitionKey key, const Unwanted& unwanted,
                     const std::function<void(const Job&)>& on_job) {
  RunIndex index;
  const auto observe = [&](const Job& job, std::span<const Run* const> runs) {
    for (const Run* run : runs) index.Add(job, *run->united, unwanted.HasJob(job));
  };
  std::deque<RecordBatch> batches;
  for (const PartitionKey linked : LinkedPartitions(archive.manifest(), key)) {
    DerivePartition(archive, linked, batches.emplace_back(), observe);
  }
  RecordBatch& own = batches.emplace_back();
  for (const Job& job : DerivePartition(archive, key, own, observe).jobs) {
    if (unwanted.HasJob(job)) on_job(job);
  }

  Verdicts verdicts;
  for (const Record& record : std::span(own.records).first(archive.FindPartition(key).record_count)) {
    verdicts.goes.push_back(index.Goes(record).value_or(unwanted.HasJob(AsJob(record))));
    verdicts.has_change |= verdicts.goes.back();
  }
  return verdicts;
}

Verdicts JudgeByInputs(const Archive& archive, PartitionKey key, const Unwanted& unwanted,
                       const std::function<void(const Job&)>& on_job) {
  const auto cannot_keep_job = [&](const Record* record) {
    return unwanted.HasAllOf(record->inputs) || Describe(record->source).trust == Trust::kHint;
  };
  const auto run_goes = [&](const Run* run) { return std::ranges::all_of(run->records, cannot_keep_job); };
  // A range of tasks is narrowed, or dropped, after it is observed.
  const auto identity = [](const Job& job) {
    return std::tuple(job.id.number, job.id.form, job.id.index, job.cluster, job.submit);
  };
  std::set<decltype(identity(Job()))> going;
  const auto observe = [&](const Job& job, std::span<const Run* const> runs) {
    if (std::ranges::all_of(runs, run_goes)) going.insert(identity(job));
  };
  RecordBatch own;
  for (const Job& job : DerivePartition(archive, key, own, observe).jobs) {
    if (going.contains(identity(job))) on_job(job);
  }

  Verdicts verdicts;
  for (const Record& record : std::span(own.records).first(archive.FindPartition(key).record_count)) {
    verdicts.goes.push_back(unwanted.HasAllOf(record.inputs));
    for (const InputId id : DecodeInputSet(record.inputs)) verdicts.has_change |= unwanted.inputs.contains(id);
  }
  return verdicts;
}

}  // namespace

Verdicts JudgePartition(const Archive& archive, PartitionKey key, const Unwanted& unwanted,
                        const std::function<void(const Job&)>& on_job) {
  return (unwanted.inputs.empty() ? JudgeByJobs : JudgeByInputs)(archive, key, unwanted, on_job);
}

}  // namespace effarchive
