#include "query/scan/job_detail.h"

#include <fmt/format.h>

#include <tuple>

#include "archive/derivation.h"
#include "base/error.h"
#include "base/quantity.h"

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
  const Place place = PlaceOf(detail.job.id);
  const auto derivation = std::make_shared<Derivation>(archive, archive.manifest().FirstSegmentFrom(place));
  for (const JobId& id : derivation->IdsAt(place)) {
    const std::shared_ptr<StreamedId> streamed = derivation->Stream(id);
    const auto found =
        std::ranges::find_if(streamed->jobs(), [&](const auto& one) { return IsSameJob(one.job, detail.job); });
    if (found == streamed->jobs().end()) continue;
    detail.runs = found->runs;
    detail.step_count = static_cast<std::int64_t>(found->end_step - found->first_step);
    detail.for_each_step = [streamed, &one = *found, page = archive.segment_weight() / 2](std::int64_t most,
                                                                                          const auto& visit) {
      const std::size_t end = one.first_step + std::min<std::size_t>(most, one.end_step - one.first_step);
      for (std::size_t first = one.first_step; first < end; first += page)
        streamed->VisitSteps(first, std::min(first + page, end), visit);
    };
    detail.storage.insert(detail.storage.end(), {derivation, streamed});
    return;
  }
}

// Counts the jobs that an id names, and keeps the one that it means: the latest that it names exactly.
struct NamedJobs {
  const IdPattern& pattern;
  std::int64_t count = 0;
  std::shared_ptr<JobList> best;

  bool IsExact(const Job& job) const {
    return !pattern.is_bare() || job.id.form == IdForm::kPlain || job.raw_id == pattern.number();
  }
  void Add(const Job& job, std::int64_t standing_for = 1) {
    const auto rank_of = [&](const Job& one) { return std::tuple(IsExact(one), one.submit.Or(one.start)); };
    count += standing_for;
    if (best && rank_of(job) <= rank_of(best->jobs.front())) return;
    best = std::make_shared<JobList>();
    best->Add(job);
  }
};

}  // namespace

std::optional<JobDetail> FindJobDetail(const JobSource& source, Filter filter, std::string_view id, bool takes_any) {
  NamedJobs named{filter.ids.emplace_back(id)};
  source.ScanInOrder(filter, FieldSet::All(), [&] {
    const auto some = std::make_shared<NamedJobs>(NamedJobs{named.pattern});
    const auto visit = [some](std::span<const Job* const> jobs) {
      for (const Job* job : jobs) some->Add(*job);
    };
    const auto finish = [some, &named] {
      if (some->best) named.Add(some->best->jobs.front(), some->count);
    };
    return JobSource::OrderedVisitor{visit, finish};
  });
  if (!named.best) return std::nullopt;

  JobDetail detail{.job = named.best->jobs.front(), .others = named.count - 1, .storage = {named.best}};
  if (!named.IsExact(detail.job) && named.count > 1 && !takes_any) {
    throw Error(
        fmt::format("{} names {}", id, Plural(named.count, "job")),
        fmt::format("name one, such as {}, or list them with `effarchive jobs {}`", detail.job.id.ToString(), id));
  }
  AddRuns(source.archive(), detail);
  return detail;
}

}  // namespace effarchive
