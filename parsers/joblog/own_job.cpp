#include "parsers/joblog/own_job.h"

#include <algorithm>

#include "model/scheduler.h"

namespace effarchive {
namespace {

bool IsOfJob(const Record& record, const JobId& job) {
  return record.id == job ||
         (job.form == IdForm::kRaw && (record.raw_id == job.number || record.id == JobId{job.number}));
}

// The scheduler's side writes these into a job's own log and no other.
bool IsAppendedToOwnLog(Source source) {
  return source == Source::kUsageFooter || source == Source::kKillMessage || source == Source::kPbsEpilogue ||
         source == Source::kEpilogue;
}

// Scripts print their own `scontrol show job` or `qstat -f` as they start. That the job was running when it said so
// is no news, and must not leave it running for ever.
void TakeAsHintIfJustStarted(Record& job) {
  const bool is_of_slurm = job.source == Source::kScontrol;
  const bool is_of_pbs = job.source == Source::kQstat || job.source == Source::kQstatTable;
  if (!IsLive(job.state) || (!is_of_slurm && (!is_of_pbs || job.elapsed_s > 0))) return;
  job.source = is_of_slurm ? Source::kLogPath : Source::kPbsLogPath;
  job.state = State::kUnknown;
  job.elapsed_s = job.cpu_ms = job.sum_rss_bytes = {};
}

}  // namespace

void OwnJobSink::Deliver(Context context) {
  const LogName& name = log_.name();
  const bool is_log = name.is_default || (name.is_log && context.has_output);
  const bool is_of_one_job =
      context.is_all && std::ranges::all_of(records_, [&](const Record& one) { return one.id == records_[0].id; });
  const Text output = texts().Intern(log_.path());
  bool has_named_job = false;
  for (Record& record : records_) {
    // A number in the name of a dump is more likely a date.
    const bool is_named = name.job && (name.is_default || !context.has_parts) && IsOfJob(record, *name.job);
    const bool is_own = is_named || IsAppendedToOwnLog(record.source) || (is_log && !name.is_default && is_of_one_job);
    if (is_own && !record.IsStep()) record.output = output;
    if (is_log && (is_of_one_job || (name.job && record.id.number == name.job->number))) {
      TakeAsHintIfJustStarted(record);
    }
    has_named_job |= is_named && !record.IsStep() && record.source != Source::kGnuTime;
    ForwardingSink::Accept(record);
  }
  // Scripts describe the node that they run on, which must not pass for the whole of its partition.
  if (!is_log || std::ranges::any_of(nodes_, [&](const ListedNode& node) { return node.host != nodes_[0].host; })) {
    for (const ListedNode& node : nodes_) ForwardingSink::AcceptNode(node);
  }

  // A number in a name that the user chose counts only if the text names no other job.
  const bool says_nothing =
      context.is_all && !context.has_parts &&
      std::ranges::all_of(records_, [](const Record& one) { return one.source == Source::kGnuTime; });
  if (!name.job || has_named_job || !(name.is_default || says_nothing)) return;
  Record own{.id = *name.job,
             .raw_id = name.job->form == IdForm::kRaw ? name.job->number : Number(),
             .source = Describe(name.scheduler).log_name_source};
  own.output = output;
  ForwardingSink::Accept(own);
}

}  // namespace effarchive
