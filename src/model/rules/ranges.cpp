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
  std::optional<TaskSet> left = tasks;
  bool is_over = false;

  // Ranges only shrink, so the smallest is the newest, unless one has ended.
  auto Age() const { return std::tuple(IsLive(job->state), !tasks, tasks ? tasks->size() : 0, job->id.range); }
};

bool AreOfOneArray(const Job& a, const Job& b) {
  const bool has_id_wrapped = std::max(a.submit - b.submit, b.submit - a.submit) > kLongestSilenceS;
  return NamesAgree(a.cluster, b.cluster) && NamesAgree(a.user, b.user) && !has_id_wrapped;
}

// The last task to start takes over the array's own raw id. Without raw ids, the list's first task has to tell.
bool IsCutRangeOutdated(const Job& range, std::span<const Job> tasks) {
  std::string_view list = range.id.range.view();
  const Number first = TakeDigits(list);
  return std::ranges::any_of(tasks, [&](const Job& task) {
    return AreOfOneArray(task, range) && (task.raw_id == range.id.number || (!task.raw_id && task.id.index == first));
  });
}

std::span<const Job> TasksBetween(Number array, Number first, Number last, std::span<const Job> jobs) {
  const auto place_of = [](const Job& job) { return std::tuple(job.id.number, job.id.form, job.id.index); };
  return {std::ranges::lower_bound(jobs, std::tuple(array, IdForm::kArrayTask, first), {}, place_of),
          std::ranges::upper_bound(jobs, std::tuple(array, IdForm::kArrayTask, last), {}, place_of)};
}

void GiveWayToRanges(std::span<const Range> newer, Range& range) {
  for (const Range& other : newer) {
    if (!AreOfOneArray(*range.job, *other.job)) continue;
    range.is_over = IsLive(other.job->state) || !range.left;
    if (range.is_over) return;
    if (other.tasks) range.left->Remove(*other.tasks);
  }
}

void GiveWayToTasks(std::span<const Job> jobs, Range& range) {
  const Job& job = *range.job;
  if (range.is_over) return;
  if (!range.left) {
    range.is_over = IsCutRangeOutdated(job, TasksBetween(job.id.number, 0, INT64_MAX, jobs));
  } else if (range.left->size() > 0) {
    std::vector<std::int64_t> known;
    for (const Job& task : TasksBetween(job.id.number, range.left->first(), range.left->last(), jobs)) {
      if (AreOfOneArray(task, job)) known.push_back(*task.id.index);
    }
    range.left->Remove(known);
  }
}

// A job whose id is cleared is to be dropped.
void Rename(const Range& range, TextPool& texts) {
  JobId& id = range.job->id;
  if (range.is_over || (range.left && range.left->size() == 0)) {
    id.number = Number();
  } else if (range.left && range.left->size() < range.tasks->size()) {
    const std::string_view list = id.range.view();
    id.range = texts.Intern(range.left->ToString().append(list.substr(std::min(list.find('%'), list.size()))));
  }
}

// `jobs` share their leading number.
void NarrowRangesOfArray(std::span<Job> jobs, TextPool& texts, const TaskReader& read_other_tasks) {
  std::vector<Range> ranges;
  for (Job& job : jobs) {
    if (job.id.form == IdForm::kArrayRange) ranges.push_back({&job, TaskSet::Parse(job.id.range.view())});
  }
  std::ranges::stable_sort(ranges, {}, &Range::Age);
  for (std::size_t i = 0; i < ranges.size(); ++i) GiveWayToRanges(std::span(ranges).first(i), ranges[i]);
  const auto give_way = [&](std::span<const Job> tasks) {
    for (Range& range : ranges) GiveWayToTasks(tasks, range);
  };
  give_way(jobs);
  if (read_other_tasks) read_other_tasks(jobs.front().id.number, give_way);
  for (const Range& range : ranges) Rename(range, texts);
}

}  // namespace

void NarrowRanges(std::vector<Job>& jobs, TextPool& texts, const TaskReader& read_other_tasks) {
  const auto is_range = [](const Job& job) { return job.id.form == IdForm::kArrayRange; };
  if (std::ranges::none_of(jobs, is_range)) return;
  for (auto first = jobs.begin(), last = first; first != jobs.end(); first = last) {
    last = std::find_if(first, jobs.end(), [&](const Job& job) { return job.id.number != first->id.number; });
    if (is_range(last[-1])) NarrowRangesOfArray(std::span(first, last), texts, read_other_tasks);
  }
  std::erase_if(jobs, [](const Job& job) { return !job.id.number; });
}

}  // namespace effarchive
