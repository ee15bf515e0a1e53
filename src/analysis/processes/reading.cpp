#include "analysis/processes/reading.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/quantity.h"

namespace effarchive {
namespace {

using enum Worker::Doing;

struct Reading {
  Workers workers;
  std::int64_t count = 0, busy = 0, waiting = 0, stopped = 0, idle = 0;
  Number running, most_threads;
  Real busy_cores, use_of_running, balance;
  bool hides_threads = false;
  struct Finding {
    std::string_view id;
    std::string words;
  };
  std::vector<Finding> findings;
};

// The least busy worker's CPU time over the mean. ps cuts times to seconds, so short ones say less than its shares.
Real BalanceOf(std::span<const Worker* const> busy, bool is_of_top) {
  const bool times_tell =
      std::ranges::all_of(busy, [&](const Worker* one) { return one->cpu_s.has_value(); }) &&
      std::ranges::any_of(busy, [&](const Worker* one) { return one->cpu_s >= (is_of_top ? 1 : 20); });
  double least = HUGE_VAL, sum = 0;
  for (const Worker* one : busy) {
    const double use = OrNan(times_tell ? one->cpu_s : one->cpu_percent);
    least = std::min(least, use);
    sum += use;
  }
  return busy.size() > 1 && sum > 0 ? Real(100 * least * static_cast<double>(busy.size()) / sum) : std::nullopt;
}

Reading Count(const ProcessSnapshot& snapshot, std::string_view user) {
  Reading reading{WorkersIn(snapshot, user)};
  const std::vector<Worker>& all = reading.workers.all;
  const auto count = [&](Worker::Doing doing) { return std::ranges::count(all, doing, &Worker::doing); };
  std::tie(reading.count, reading.busy, reading.waiting, reading.stopped, reading.idle) =
      std::tuple(std::ssize(all), count(kWorking), count(kWaitingForIo), count(kStopped), count(kNothing));
  const bool shares_tell = !snapshot.is_of_top || snapshot.frames > 1;
  std::vector<const Worker*> busy;
  double running_use = 0;
  for (const Worker& one : all) {
    if (one.doing == kWorking) busy.push_back(&one);
    if (one.state != 0) reading.running = reading.running.OrZero() + (one.state == 'R');
    if (one.state == 'R') running_use += OrNan(one.cpu_percent);
    if (one.cpu_percent && shares_tell) reading.busy_cores = reading.busy_cores.value_or(0) + *one.cpu_percent / 100;
    reading.most_threads = std::max(reading.most_threads, one.thread_count);
    reading.hides_threads |=
        !snapshot.shows_threads && (one.has_threads || one.thread_count > 1 || one.cpu_percent > 110);
  }
  if (reading.running > 0 && running_use >= 0 && shares_tell)
    reading.use_of_running = running_use / OrNan(reading.running);
  reading.balance = BalanceOf(busy, snapshot.is_of_top);
  return reading;
}

// How the workers that there are spend their time.
void FindHabits(Number cpus, Reading& at) {
  const auto add = [&](std::string_view id, std::string words) { at.findings.push_back({id, std::move(words)}); };
  const std::int64_t active = at.busy + at.waiting;
  // Libraries start threads that only wait, so idle ones matter only where cores are left over.
  const bool has_idle =
      at.idle > 0 &&
      (cpus ? std::max(at.busy_cores.value_or(0) / 0.9, OrNan(Number(active))) < OrNan(cpus) : 2 * at.idle >= at.count);
  if (at.count > 0 && at.idle == at.count) {
    add("all_idle", "None of them works. The job may hang, or wait for input or for another node.");
  } else if (has_idle && active == 1 && !(at.busy_cores > 1.1)) {
    add("one_busy", fmt::format("One of the {} does the work, and the others sleep.", at.count));
  } else if (has_idle) {
    add("idle_workers", fmt::format("{} of the {} sleep.", at.idle, at.count));
  }
  const bool waits_for_io = at.waiting > 0 && 4 * at.waiting >= active;
  if (waits_for_io)
    add("io_wait",
        fmt::format("{} of the {} wait for a disk or the network, so more cores will not help.", at.waiting, at.count));
  if (at.stopped > 0)
    add("stopped", fmt::format("{} of the {} were stopped by a signal or a debugger.", at.stopped, at.count));
  // One worker that runs at this moment may simply sleep at others.
  if (at.use_of_running && *at.use_of_running < (at.running > 1 ? 70 : 50) && at.running * 4 >= at.busy * 3 &&
      !waits_for_io) {
    add("starved",
        fmt::format("{} ready to run, but get{} {:.0f}% of a core: that is a lack of cores, and not idleness. "
                    "Look for other work on the node, or for workers that are bound to the same core.",
                    at.running > 1 ? "They are" : "It is", at.running > 1 ? "" : "s", *at.use_of_running));
  }
  if (at.balance && *at.balance < 70)
    add("imbalanced",
        fmt::format("The work is uneven: the least busy worker has {:.0f}% of the mean CPU time.", *at.balance));
}

// How they fit what the job has.
void FindMisfits(const NodeShare& share, Reading& at) {
  const auto add = [&](std::string_view id, std::string words) { at.findings.push_back({id, std::move(words)}); };
  const double cpus = OrNan(share.cpus), busy_cores = at.busy_cores.value_or(0);
  const bool may_hide_more = at.hides_threads && !(at.use_of_running >= 70);
  if (at.count > 0 && Number(at.count) < share.cpus && busy_cores < 0.75 * cpus && !may_hide_more) {
    add("too_few_workers", fmt::format("The job has {} here, for {}. Start more, or ask for fewer cores.",
                                       Plural(*share.cpus, "core"), Plural(at.count, "worker")));
  }
  if (std::max(OrNan(Number(at.busy)), busy_cores) > 1.1 * cpus) {
    add("oversubscribed", fmt::format("The job has only {} here. Limit its threads or ranks, or ask for more cores.",
                                      Plural(*share.cpus, "core")));
  }
  if (OrNan(at.workers.resident_bytes) > 0.9 * OrNan(share.mem_bytes))
    add("memory_tight",
        fmt::format("That is close to the job's {} of memory here.", FormatBytes(OrNan(share.mem_bytes))));
}

Reading ReadingOf(const ProcessSnapshot& snapshot, const NodeShare& share) {
  Reading reading = Count(snapshot, share.user);
  FindHabits(share.cpus, reading);
  FindMisfits(share, reading);
  return reading;
}

std::string Overview(const Reading& at, const ProcessSnapshot& snapshot) {
  if (at.count == 0) return "There is no worker: only shells, launchers and the system's own processes.";
  std::string text =
      fmt::format("{}{}, of which {} {} busy", Plural(at.count, snapshot.shows_threads ? "thread" : "worker"),
                  at.workers.user.empty() ? "" : " of " + at.workers.user, at.busy, at.busy == 1 ? "is" : "are");
  if (at.busy_cores) text += fmt::format(", on {:.1f} cores in all", *at.busy_cores);
  text += ".";
  if (at.balance >= 70) text += " The work of the busy ones is balanced.";
  if (at.most_threads > 1) text += fmt::format(" A process has up to {} threads.", *at.most_threads);
  if (at.workers.resident_bytes)
    text += fmt::format(" The memory in use is {}.", FormatBytes(OrNan(at.workers.resident_bytes)));
  return text;
}

Table WorkerTable(const Reading& at, bool shows_threads) {
  constexpr std::size_t kMostShown = 256;
  constexpr std::array kDoings{"works", "waits for I/O", "stopped", "sleeps"};
  using enum Unit;
  Table table{.headings = {{"id", shows_threads ? "Thread" : "Process", kCode},
                           {"program", "Program"},
                           {"doing", "Doing"},
                           {"cpu_percent", "Of a core", kPercent},
                           {"cpu_s", "CPU time", kSeconds},
                           {"threads", "Threads", kCount, Ideal::kNone, 1},
                           {"resident_bytes", shows_threads ? "Process's memory" : "Memory", kBytes, Ideal::kNone, 2}},
              .name = "workers"};
  if (at.workers.all.size() > kMostShown) table.title = fmt::format("The first {}", kMostShown);
  for (const Worker& one : std::span(at.workers.all).first(std::min(kMostShown, at.workers.all.size()))) {
    table.rows.push_back({ToCell(one.thread.Or(one.process)), one.program,
                          kDoings.at(static_cast<std::size_t>(one.doing)), ToCell(one.cpu_percent), ToCell(one.cpu_s),
                          ToCell(one.thread_count), ToCell(one.resident_bytes)});
  }
  return table;
}

}  // namespace

Table SnapshotTable(std::span<const NamedSnapshot> snapshots, const NodeShare& share) {
  using enum Unit;
  Table table{"Processes",
              {{"snapshot", "Snapshot"},
               {"worker_kind", "A worker is a"},
               {"workers", "Workers", kCount},
               {"busy_workers", "Busy", kCount},
               {"running_workers", "Running", kCount},
               {"waiting_workers", "Waiting for I/O", kCount},
               {"idle_workers", "Idle", kCount},
               {"cpus", "CPUs", kCount},
               {"busy_cores", "Busy cores", kNumber},
               {"balance", "Balance", kPercent},
               {"most_threads", "Most threads", kCount},
               {"resident_bytes", "Memory", kBytes},
               {"findings", "Findings"}}};
  for (const auto& [name, snapshot] : snapshots) {
    const Reading at = ReadingOf(snapshot, share);
    std::string ids;
    for (const Reading::Finding& finding : at.findings) ids.append(ids.empty() ? "" : ";").append(finding.id);
    table.rows.push_back({name, snapshot.shows_threads ? "thread" : "process", at.count, at.busy, ToCell(at.running),
                          at.waiting, at.idle, ToCell(share.cpus), ToCell(at.busy_cores), ToCell(at.balance),
                          ToCell(at.most_threads), ToCell(at.workers.resident_bytes), ToCell(ids)});
  }
  return table;
}

Document SnapshotPage(std::span<const NamedSnapshot> snapshots, const NodeShare& share) {
  Document page{.title = "Processes"};
  for (const auto& [name, snapshot] : snapshots) {
    const Reading at = ReadingOf(snapshot, share);
    Blocks blocks{Paragraph{Overview(at, snapshot)}};
    for (const Reading::Finding& finding : at.findings) blocks.emplace_back(Paragraph{finding.words});
    if (at.count > 0) blocks.emplace_back(WorkerTable(at, snapshot.shows_threads));
    if (at.hides_threads)
      blocks.emplace_back(Note("There are threads that this form does not show: `top -b -n 2 -H` does."));
    if (snapshot.is_of_top && snapshot.frames == 1)
      blocks.emplace_back(Note("The first frame of top covers only a moment: give it -n 2."));
    page.sections.push_back({name, name, std::move(blocks)});
  }
  return page;
}

}  // namespace effarchive
