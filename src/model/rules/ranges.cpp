#include "model/rules/ranges.h"

#include <algorithm>
#include <tuple>

#include "base/strings.h"
#include "model/rules/fit.h"
#include "model/rules/task_set.h"
#include "model/rules/unite.h"

namespace effarchive {
namespace {

struct Range {
  Job* job;
  std::optional<TaskSet> tasks;  // Nothing if the list was cut short or passes the limit.

  // Ranges only shrink, so the smallest is the newest, unless one has ended.
  auto Age() const { return std::tuple(IsLive(job->state), !tasks, tasks ? tasks->size() : 0, job->id.range); }
};

bool AreOfOneArray(const Job& a, const Job& b) {
  const bool has_id_wrapped = std::max(a.submit - b.submit, b.submit - a.submit) > kLongestSilenceS;
  return NamesAgree(a.cluster, b.cluster) && NamesAgree(a.user, b.user) && !has_id_wrapped;
}

// The last task to start takes over the array's own raw id. Without raw ids, the list's first task has to tell.
bool IsCutRangeOutdated(const Job& range, std::span<const Job> jobs) {
  std::string_view list = range.id.range.view();
  const Number first = TakeDigits(list);
  return std::ranges::any_of(jobs, [&](const Job& task) {
    return task.id.form == IdForm::kArrayTask && AreOfOneArray(task, range) &&
           (task.raw_id == range.id.number || (!task.raw_id && task.id.index == first));
  });
}

std::span<const Job> TasksBetween(Number first, Number last, std::span<const Job> jobs) {
  const auto place = [](const Job& job) { return std::pair(job.id.form, job.id.index); };
  return {std::ranges::lower_bound(jobs, std::pair(IdForm::kArrayTask, first), {}, place),
          std::ranges::upper_bound(jobs, std::pair(IdForm::kArrayTask, last), {}, place)};
}

// False if nothing is left of it.
bool Narrow(const Range& range, std::span<const Range> newer, std::span<const Job> jobs, TextPool& texts) {
  Job& job = *range.job;
  std::optional<TaskSet> left = range.tasks;
  for (const Range& other : newer) {
    if (!AreOfOneArray(job, *other.job)) continue;
    if (IsLive(other.job->state) || !left) return false;
    if (other.tasks) left->Remove(*other.tasks);
  }
  if (!left) return !IsCutRangeOutdated(job, jobs);
  if (left->size() == 0) return false;

  std::vector<std::int64_t> known;
  for (const Job& task : TasksBetween(left->first(), left->last(), jobs)) {
    if (AreOfOneArray(task, job)) known.push_back(*task.id.index);
  }
  left->Remove(known);
  if (left->size() < range.tasks->size()) {
    const std::string_view list = job.id.range.view();
    job.id.range = texts.Intern(left->ToString().append(list.substr(std::min(list.find('%'), list.size()))));
  }
  return left->size() > 0;
}

}  // namespace

void NarrowRanges(std::span<Job> jobs, TextPool& texts) {
  std::vector<Range> ranges;
  for (Job& job : jobs) {
    if (job.id.form == IdForm::kArrayRange) ranges.push_back({&job, TaskSet::Parse(job.id.range.view())});
  }
  std::ranges::stable_sort(ranges, {}, &Range::Age);
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (!Narrow(ranges[i], std::span(ranges).first(i), jobs, texts)) ranges[i].job->id.number = Number();
  }
}

}  // namespace effarchive
