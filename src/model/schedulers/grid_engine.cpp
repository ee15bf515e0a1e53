// Grid Engine writes a record for each attempt of a job, for each start that failed, and perhaps for each task of a
// parallel job.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/quantity.h"
#include "base/strings.h"
#include "model/notes.h"
#include "model/rules/unite.h"
#include "model/rules/usage.h"
#include "model/scheduler.h"

namespace effarchive {
namespace {

bool IsParallelTask(const Record* record) { return record->source == Source::kGridParallelTask; }

std::optional<Fit> FitGridRecord(const Record& allocation, const Record& run) {
  if (IsParallelTask(&allocation))
    return run.start && allocation.start + kMinute >= run.start && allocation.start <= run.end ? Fit::kDuring
                                                                                               : Fit::kNone;
  if (allocation.start && run.start) return FitApartFromOtherAttempts(allocation, run);
  // A start that failed is no attempt, and often has no stamps at all.
  const bool is_other_job = allocation.submit && run.submit && allocation.submit != run.submit;
  return is_other_job || !NamesAgree(allocation.user, run.user) ? Fit::kNone : Fit::kPossible;
}

// The job's own record then has the usage of its first host alone. The tasks' peaks are added, as if they ran at once.
void AddParallelTasks(Run& run, std::deque<Record>& storage, TextPool& texts) {
  Record& job = storage.emplace_back(*run.united);
  // What the job needs of a limit on address space is not known, and resident memory would understate it.
  const Record& own = **std::ranges::find_if_not(run.records, IsParallelTask);
  job.sum_rss_bytes = FindNumberNote(own.notes, note::kAddressSpace) ? Number() : own.sum_rss_bytes;
  std::set<std::string_view> hosts;
  std::set<std::tuple<std::string_view, Number, Number, Number>> seen;
  for (const Record* record : run.records) {
    const std::string_view host = record->node_list ? record->node_list.view() : FindNote(record->notes, note::kHost);
    if (!host.empty()) hosts.insert(host);
    if (!IsParallelTask(record) || !seen.emplace(host, record->start, record->end, record->cpu_ms).second) continue;
    job.cpu_ms = job.cpu_ms + record->cpu_ms;
    job.sum_rss_bytes = job.sum_rss_bytes + record->sum_rss_bytes;
  }
  job.nodes = std::ssize(hosts);
  job.node_list = texts.Intern(fmt::to_string(fmt::join(hosts, ",")));
  job.notes = {};
  run.united = &job;
  run.records.assign(1, &job);
}

std::size_t SettleGridRuns(std::span<Run> runs, std::deque<Record>& storage, TextPool& texts) {
  for (Run& run : runs) {
    if (std::ranges::any_of(run.records, IsParallelTask)) AddParallelTasks(run, storage, texts);
  }
  return runs.size();
}

std::string_view DoubtGridCpuTime(const Record& run, Number cpu_ms) {
  const bool is_missed = !run.nodes && cpu_ms && cpu_ms < ElapsedSeconds(run).value * 10;
  return is_missed ? "next to no CPU time in a parallel job: the work may have run where Grid Engine does not count it"
                   : "";
}

// Sites name their parallel environments and their resources as they like, so advice repeats the job's own names.
ScriptEdit EditGridScript(const RequestChange& change) {
  const Request &from = change.from, &to = change.to;
  const auto name_of = [&](std::string_view kind, std::string_view usual) {
    for (std::string_view name : SplitList(change.request_names)) {
      if (Consume(name, kind)) return name;
    }
    return usual;
  };
  ScriptEdit edit;
  const auto set = [&](const std::string& option, std::string_view joint, const auto& value) {
    edit.lines.push_back(fmt::format("#$ {}{}{}", option, joint, value));
    edit.replaced.push_back(option);
  };
  const auto resource = [&](std::string_view name, const auto& value) { set(fmt::format("-l {}", name), "=", value); };
  if (!change.new_partition.empty()) set("-q", " ", change.new_partition);
  if (to.cpus && to.cpus != from.cpus) set("-pe", " ", fmt::format("{} {}", name_of("pe=", "smp"), *to.cpus));
  if (to.gpus > 0 && to.gpus != from.gpus) resource(name_of("gpu=", "gpu"), *to.gpus);
  // Where the job asked for no memory, the resource that the site counts it by is not known.
  if (const std::string_view memory = name_of("mem=", "");
      !memory.empty() && (to.mem_bytes != from.mem_bytes || to.cpus != from.cpus))
    resource(memory,
             FormatWholeUnits(to.is_memory_per_cpu ? (to.mem_bytes / to.cpus).OrZero() : to.PerNode(to.mem_bytes), "G",
                              "M"));
  if (to.time_limit_s && to.time_limit_s != from.time_limit_s) resource("h_rt", FormatClockHours(*to.time_limit_s));
  return edit;
}

}  // namespace

const SchedulerInfo schedulers::kGridEngine{
    .labels = {.cpus = "slots",
               .nodes = "one for a slot or a one-host environment, else its tasks' hosts",
               .gpus = "-l gpu",
               .memory = "-l h_vmem or its like",
               .time_limit = "-l h_rt",
               .cpu_time = "cpu, with that of its parallel tasks"},
    .edit_script = EditGridScript,
    .log_name_source = Source::kLogPath,
    .keeps_submit_time = true,
    .leeway_s = kLongestSilenceS,
    .fit = FitGridRecord,
    .settle_runs = SettleGridRuns,
    .doubt_cpu_time = DoubtGridCpuTime};

}  // namespace effarchive
