// The tasks of a workflow manager, and commands that were timed. Their ids are process ids or hashes, so their notes
// tell which records belong together.
#include <algorithm>

#include "base/strings.h"
#include "model/notes.h"
#include "model/rules/fit.h"
#include "model/rules/runs.h"
#include "model/scheduler.h"
#include "model/stage.h"

namespace effarchive {
namespace {

bool IsOfTask(const Run& run) { return Describe(run.united->source).scheduler == Scheduler::kWorkflow; }
bool AreOfOneTask(const Record& a, const Record& b) {
  return FindNote(a.notes, note::kTask) == FindNote(b.notes, note::kTask);
}

std::optional<Fit> FitTask(const Record& allocation, const Record& run) {
  const bool is_same = AreOfOneTask(allocation, run) &&
                       FindNote(allocation.notes, note::kAttempt) == FindNote(run.notes, note::kAttempt);
  return is_same ? Fit::kSameSubmit : Fit::kNone;
}

// Nextflow gives the scheduler the task's name, with some of its signs replaced. A dump may have cut that short.
bool RanAs(const Record& task, const Record& job) {
  if (!FindNote(task.notes, note::kWithinJob).empty()) return true;
  if (!job.name) return task.elapsed_s - job.elapsed_s <= kMinute && job.elapsed_s - task.elapsed_s <= 10 * kMinute;
  const auto letters = [](std::string text) {
    std::erase_if(text, [](char c) { return !IsLetter(c) && !IsDigit(c); });
    return text;
  };
  return job.name.view().starts_with(kNextflowPrefix) &&
         letters(task.name.str()).starts_with(letters(job.name.str().substr(kNextflowPrefix.size())));
}

// A task that a scheduler has accounted for is that scheduler's job, and only lends it the figures that it lacks.
std::size_t SettleTasks(std::span<Run> runs, std::deque<Record>& /*storage*/, TextPool& /*texts*/) {
  if (std::ranges::none_of(runs, IsOfTask)) return runs.size();
  const std::span<Run> tasks(std::stable_partition(runs.begin(), runs.end(), std::not_fn(IsOfTask)), runs.end());
  const auto place = [](const Run& run) {
    return std::pair(FindNote(run.united->notes, note::kTask), FindNumberNote(run.united->notes, note::kAttempt));
  };
  std::ranges::sort(tasks, {}, place);
  std::vector<std::string_view> accounted;
  for (Run& job : runs.first(runs.size() - tasks.size())) {
    const Record* last = nullptr;
    for (const Run& task : tasks) {
      if (!RanAs(*task.united, *job.united)) continue;
      accounted.push_back(place(task).first);
      last = task.united;
    }
    if (last && last->source == Source::kNextflowTrace && last->state == job.united->state) job.records.push_back(last);
  }
  const auto dropped = std::stable_partition(tasks.begin(), tasks.end(), [&](const Run& task) {
    return std::ranges::count(accounted, place(task).first) == 0;
  });
  return runs.size() - (tasks.end() - dropped);
}

// No one edits a script here: `advise --format nextflow` and `snakemake` write what the manager loads.
ScriptEdit EditNoScript(const RequestChange& /*change*/) { return {}; }

}  // namespace

const SchedulerInfo schedulers::kWorkflow{.labels = {.cpus = "the task's cpus or threads",
                                                     .nodes = "a task has one",
                                                     .gpus = "not recorded",
                                                     .memory = "the task's request",
                                                     .time_limit = "the task's request",
                                                     .cpu_time = "the task's CPU time, or its run time x its load"},
                                          .edit_script = EditNoScript,
                                          .log_name_source = Source::kLogPath,
                                          .may_request_nothing = true,
                                          .fit = FitTask,
                                          .settle_runs = SettleTasks,
                                          .is_further_attempt = AreOfOneTask};

}  // namespace effarchive
