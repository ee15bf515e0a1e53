#include "query/scan/job_detail.h"

#include <fmt/format.h>

#include <deque>
#include <tuple>

#include "archive/records.h"
#include "base/error.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "query/sql/step_columns.h"

namespace effarchive {
namespace {

bool IsSameJob(const Job& a, const Job& b) {
  const auto identity = [](const Job& job) {
    return std::tie(job.id.number, job.id.form, job.id.index, job.scheduler, job.cluster, job.user, job.submit,
                    job.start, job.state);
  };
  return identity(a) == identity(b);
}

// The stored job holds only figures, so its runs and steps are derived again from the records.
void AddRuns(const Archive& archive, JobDetail& detail) {
  const auto batch = std::make_shared<RecordBatch>();
  const auto copies = std::make_shared<std::deque<Record>>();
  const auto keep = [&](const Record*& record) { record = &copies->emplace_back(*record); };
  DeriveSegment(archive, SegmentOf(detail.job.id.number), *batch,
                [&](const Job& job, std::span<const Run* const> runs) {
                  if (!detail.runs.empty() || !IsSameJob(job, detail.job)) return;
                  for (const Run* run : runs) {
                    Run& kept = detail.runs.emplace_back(*run);
                    keep(kept.united);
                    std::ranges::for_each(kept.records, keep);
                    std::ranges::for_each(kept.steps, keep);
                    kept.steps = StepsInOrder(kept);
                  }
                });
  detail.storage.insert(detail.storage.end(), {batch, copies});
}

}  // namespace

JobDetail FindJobDetail(const JobSource& source, Filter filter, std::string_view id) {
  const IdPattern pattern = filter.ids.emplace_back(id);
  const auto named = std::make_shared<JobList>();
  CollectJobs(source, filter, FieldSet::All(), *named);
  if (named->jobs.empty()) throw Error(fmt::format("there is no job {} in {}", id, source.archive().file().string()));

  const auto is_exact = [&](const Job& job) {
    return !pattern.is_bare() || job.id.form == IdForm::kPlain || job.raw_id == pattern.number();
  };
  const auto best = std::ranges::max_element(
      named->jobs, {}, [&](const Job& job) { return std::tuple(is_exact(job), job.submit.Or(job.start)); });
  if (!is_exact(*best) && named->jobs.size() > 1) {
    throw Error(fmt::format("{} names {}", id, Plural(std::ssize(named->jobs), "job")),
                fmt::format("name one, such as {}, or list them with `effarchive jobs {}`", best->id.ToString(), id));
  }
  JobDetail detail{.job = *best, .storage = {named}};
  named->jobs.erase(best);
  detail.others = named->jobs;
  AddRuns(source.archive(), detail);
  return detail;
}

}  // namespace effarchive
