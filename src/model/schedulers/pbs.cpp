// PBS keeps a job's submit time when it starts the job again, and its accounting log tells of one run in several lines.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/quantity.h"
#include "base/strings.h"
#include "model/node_usage.h"
#include "model/notes.h"
#include "model/rules/unite.h"
#include "model/rules/usage.h"
#include "model/scheduler.h"

namespace effarchive {
namespace {

// A job that waits to run again can be deleted long after its last run.
constexpr std::int64_t kLongestPbsWait = 60 * kDay;

// Of two records of one job, whether they are of the same run. Sources can differ by seconds on when it started.
bool AreOfOnePbsRun(const Record& a, const Record& b) {
  if (a.start && b.start) {
    const Record& earlier = a.start < b.start ? a : b;
    return a.start == b.start || std::max(a.start, b.start) < LastMoment(earlier);
  }
  // A job that was requeued and then deleted ends without a start.
  const auto never_ran = [](const Record& record) {
    return record.state == State::kCancelled && !record.start && !record.elapsed_s;
  };
  return !(a.start && never_ran(b)) && !(b.start && never_ran(a));
}

// Torque's R line holds only the time at which the run that had started last was given up.
bool IsBareRerun(const Record& record) {
  return record.source == Source::kPbsAccounting && record.state == State::kRequeued && !record.submit && !record.start;
}

Fit FitOfBareRerun(Number moment, const Record& run) {
  if (moment == run.end && IsRequeueing(run.state)) return Fit::kSameTiming;
  if (!run.start || moment < run.start || (run.end && moment > run.end)) return Fit::kNone;
  return moment > run.start ? Fit::kDuring : Fit::kPossible;  // The next run can start within the same second.
}

std::optional<Fit> FitOfMark(Number moment, const Record& run) {
  const bool may_go_on = IsSnapshot(run) || IsRequeueing(run.state);
  if (may_go_on && moment >= FirstMoment(run) && moment <= LastMoment(run) + kLongestPbsWait) return Fit::kDuring;
  return std::nullopt;
}

bool BrokeLimit(State state) { return state == State::kTimeout || state == State::kOutOfMemory; }

// An exit status does not always say why the job was killed. A broken limit is the first reason, then a deletion.
State StateByAllRecords(const Run& run) {
  State state = run.united->state;
  for (const Record* record : run.records) {
    if (BrokeLimit(state)) break;
    const bool is_deletion = record->source == Source::kPbsMark && record->state == State::kCancelled;
    if (is_deletion || (BrokeLimit(record->state) && state != State::kCompleted)) state = record->state;
  }
  return state;
}

// Some servers carry usage over from run to run, which shows as more time used than the run lasted.
bool IncludesEarlierRun(const Record& later, const Record& earlier) {
  const Number excess_s = later.elapsed_s - (later.end - later.start);
  const Number earlier_s = earlier.elapsed_s.Or(earlier.end - earlier.start);
  return excess_s > kMinute && earlier_s && excess_s * 10 >= earlier_s * 9;
}

Record& ChangeRun(Run& run, std::deque<Record>& storage) {
  Record& copy = storage.emplace_back(*run.united);
  run.united = &copy;
  return copy;
}

// False if it is no run at all.
bool SettleEarlierRun(Run& run, const Record& last, std::deque<Record>& storage) {
  if (IsSnapshot(*run.united)) {
    if (run.united->elapsed_s <= 0) return false;  // A launch that failed.
    ChangeRun(run, storage).state = State::kRequeued;
    run.records.assign(1, run.united);  // What it was last seen to have used stands.
  }
  if (IncludesEarlierRun(last, *run.united)) {
    Record& record = ChangeRun(run, storage);
    record.elapsed_s = record.cpu_ms = 0;
    run.records.assign(1, run.united);
  }
  return true;
}

std::optional<Fit> PbsFit(const Record& allocation, const Record& run) {
  if (allocation.submit && allocation.submit == run.submit) {
    if (!AreOfOnePbsRun(allocation, run)) return Fit::kNone;
    if (NamesAgree(allocation.user, run.user)) return Fit::kSameSubmit;
  }
  if (IsBareRerun(allocation) && FirstMoment(run)) return FitOfBareRerun(allocation.end, run);
  if (allocation.source == Source::kPbsMark) return FitOfMark(allocation.end, run);
  // Torque's table cuts a user's name without a sign.
  const auto is_cut_from = [](const Record& table, const Record& other) {
    return table.source == Source::kQstatTable && other.user != table.user && table.user.view().size() >= 8 &&
           other.user.view().starts_with(table.user.view());
  };
  if (is_cut_from(allocation, run) || is_cut_from(run, allocation)) return Fit::kPossible;
  return std::nullopt;
}

Text GpusGivenByTorque(Text notes, TextPool& texts) {
  constexpr std::int64_t kMaxGpuIndex = 255;
  // `n1-gpu/0+n1-gpu/0+n2-gpu/0-1,3`: an entry may be repeated for each core.
  std::map<std::string_view, std::set<std::int64_t>> indexes_by_host;
  for (std::string_view entry : SplitList(FindNote(notes, note::kExecGpus), '+')) {
    std::string_view host = TakeUntil(entry, '/');
    if (host.ends_with("-gpu")) host = host.substr(0, host.rfind('-'));
    for (std::string_view range : SplitList(entry)) {
      const Number first = TakeDigits(range);
      const Number last = Consume(range, "-") ? TakeDigits(range) : first;
      if (!first || last < first || last > kMaxGpuIndex || host.empty() || Contains(host, " ")) return {};
      for (std::int64_t index = *first; index <= *last; ++index) indexes_by_host[host].insert(index);
    }
  }
  std::vector<NodeUsage> nodes;
  for (const auto& [host, indexes] : indexes_by_host) {
    NodeUsage& node = nodes.emplace_back(NodeUsage{.host = std::string(host)});
    for (const std::int64_t index : indexes) node.gpus.push_back({.index = std::to_string(index)});
  }
  return EncodeNodeUsage(nodes, texts);
}

std::size_t SettlePbsRuns(std::span<Run> runs, std::deque<Record>& storage, TextPool& /*texts*/) {
  // From the last, so that each run meets its job's last run before any other.
  const Record* last = nullptr;
  for (std::size_t left = runs.size(); left > 0; --left) {
    Run& run = runs[left - 1];
    if (&SchedulerOf(*run.united) != &schedulers::kPbs) continue;
    if (const State state = StateByAllRecords(run); state != run.united->state) ChangeRun(run, storage).state = state;
    if (!last || !IsFurtherAttempt(*run.united, *last)) {
      last = run.united;
    } else if (!SettleEarlierRun(run, *last, storage)) {
      run.united = nullptr;
    }
  }
  const auto end = std::remove_if(runs.begin(), runs.end(), [](const Run& run) { return !run.united; });
  return static_cast<std::size_t>(end - runs.begin());
}

std::string_view DoubtPbsCpuTime(const Record& run, Number cpu_ms) {
  const bool is_missed = run.nodes > 1 && cpu_ms && cpu_ms < ElapsedSeconds(run).value * 10;
  return is_missed ? "next to no CPU time on several nodes: the work ran where PBS does not count it" : "";
}

ScriptEdit EditPbsScript(const RequestChange& change) {
  const Request &from = change.from, &to = change.to;
  ScriptEdit edit;
  if (!change.new_partition.empty()) edit = {{fmt::format("#PBS -q {}", change.new_partition)}, {"-q"}};
  // A select statement replaces the old one whole, so it repeats what stays.
  if (to.cpus && (!to.HasShapeOf(from) || to.mem_bytes != from.mem_bytes)) {
    std::string select = fmt::format("#PBS -l select={}:ncpus={}", *to.nodes, to.PerNode(to.cpus));
    if (to.mem_bytes) select += ":mem=" + FormatWholeUnits(to.PerNode(to.mem_bytes), "gb", "mb");
    if (to.gpus > 0) select += fmt::format(":ngpus={}", to.PerNode(to.gpus));
    edit.lines.push_back(select);
    edit.reminder = "Keep anything else that its select has, such as mpiprocs.";
    edit.replaced.insert(edit.replaced.end(), {"-l select", "-l nodes", "-l ncpus", "-l mem"});
    if (from.gpus > 0) edit.replaced.emplace_back("-l ngpus");
  }
  if (const Number limit = to.time_limit_s; limit && limit != from.time_limit_s) {
    edit.lines.push_back("#PBS -l walltime=" + FormatClockHours(*limit));
    edit.replaced.emplace_back("-l walltime");
  }
  return edit;
}

}  // namespace

const SchedulerInfo schedulers::kPbs{.labels = {.cpus = "Resource_List or the host list",
                                                .nodes = "the host list, else nodect",
                                                .gpus = "Resource_List or exec_gpus",
                                                .memory = "Resource_List",
                                                .time_limit = "Resource_List.walltime",
                                                .cpu_time = "resources_used.cput"},
                                     .edit_script = EditPbsScript,
                                     .log_name_source = Source::kPbsLogPath,
                                     .keeps_submit_time = true,
                                     .ends_without_state = true,
                                     .leeway_s = kLongestPbsWait,
                                     .fit = PbsFit,
                                     .settle_runs = SettlePbsRuns,
                                     .doubt_cpu_time = DoubtPbsCpuTime,
                                     .gpus_in_notes = GpusGivenByTorque};

}  // namespace effarchive
