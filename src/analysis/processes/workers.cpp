#include "analysis/processes/workers.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/strings.h"

namespace effarchive {
namespace {

constexpr double kIdlePercent = 5;

bool IsHelper(const ProcessRow& row) {
  static const std::vector<std::string_view> names = SplitList(
      "bash,sh,dash,zsh,csh,tcsh,ksh,fish,sleep,time,timeout,env,tee,xargs,su,sudo,ssh,sshd,sshd-session,tmux,screen,"
      "ps,top,"
      "watch,grep,less,systemd,(sd-pam),srun,salloc,slurm_script,slurmd,slurmstepd,pbs_mom,pbs_demux,pbs_tmrsh,mpirun,"
      "mpiexec,mpiexec.hydra,orterun,orted,prterun,prted,pmi_proxy,hydra_pmi_proxy,hydra_bstrap_proxy,aprun,ibrun,"
      "starter,starter-suid");
  const bool is_cut = row.program.ends_with('+') && row.program.size() > 4;
  const std::string_view start = std::string_view(row.program).substr(0, row.program.size() - is_cut);
  const auto is_it = [&](std::string_view name) { return is_cut ? name.starts_with(start) : name == start; };
  // A script that computes by itself is a worker, whatever runs it.
  const bool computes = row.cpu_percent >= 50 && row.cpu_s >= 10;
  return row.is_of_kernel || row.state == 'Z' || (!computes && std::ranges::any_of(names, is_it));
}

// ps and top cut a long name, and end it with a plus.
bool IsUser(std::string_view shown, std::string_view user) {
  return shown.ends_with('+') ? user.starts_with(shown.substr(0, shown.size() - 1)) : shown == user;
}

std::string ChooseUser(std::span<const Worker> rows, std::string_view wanted) {
  std::map<std::string, std::pair<double, double>> use;
  for (const Worker& row : rows) {
    if (IsUser(row.user, wanted)) return row.user;
    use[row.user].first +=
        std::floor(row.cpu_percent.value_or(0) / kIdlePercent) + (row.state == 'R' || row.state == 'D');
    use[row.user].second += row.user == "root" || row.user == "0" ? 0 : 1 + row.resident_bytes.OrZero();
  }
  const auto busiest = std::ranges::max_element(use, {}, [](const auto& entry) { return entry.second; });
  return busiest == use.end() ? "" : busiest->first;
}

// Newer versions of ps and top show the whole process in its first thread's row, and nothing tells which version it
// was. So that row is read in the way that makes it most like the others.
void CorrectFirstThread(std::span<Worker*> threads, Real Worker::*figure) {
  Real& first = threads.front()->*figure;
  double others = 0;
  for (const Worker* thread : threads.subspan(1)) others += (thread->*figure).value_or(0);
  if (!first || threads.size() < 2 || *first < 0.9 * others) return;
  const double mean = others / static_cast<double>(threads.size() - 1), rest = std::max(*first - others, 0.0);
  if (std::abs(rest - mean) < std::abs(*first - mean) || threads.front()->state == 'S') first = rest;
}

Worker::Doing DoingOf(const Worker& row) {
  using enum Worker::Doing;
  if (row.state == 'T') return kStopped;
  if (row.state == 'D' && !(row.cpu_percent >= 50)) return kWaitingForIo;
  // `ps` alone shows neither a state nor a share.
  const bool has_only_time = row.state == 0 && !row.cpu_percent;
  return row.state == 'R' || row.cpu_percent >= kIdlePercent || (has_only_time && row.cpu_s > 1) ? kWorking : kNothing;
}

}  // namespace

Workers WorkersIn(const ProcessSnapshot& snapshot, std::string_view user) {
  Workers workers;
  std::vector<Worker>& all = workers.all;
  for (const ProcessRow& row : snapshot.rows) {
    if (!IsHelper(row)) all.push_back({row});
  }
  const std::string chosen = ChooseUser(all, user);
  if (std::erase_if(all, [&](const Worker& one) { return one.user != chosen; }) > 0) workers.user = chosen;
  // An idle program that has started others is their launcher.
  std::set<Number> parents, working;
  for (const Worker& one : all) {
    parents.insert(one.parent);
    if (DoingOf(one) != Worker::Doing::kNothing) working.insert(one.process);
  }
  std::erase_if(all,
                [&](const Worker& one) { return parents.contains(one.process) && !working.contains(one.process); });
  std::ranges::stable_sort(all, {}, [](const Worker& one) { return std::tuple(one.process, one.thread); });

  // `top -H` names no process, but its threads show the same memory.
  std::map<std::string, std::vector<Worker*>> processes;
  for (Worker& one : all)
    processes[snapshot.is_of_top && snapshot.shows_threads ? one.memory_mark : std::to_string(*one.process)].push_back(
        &one);
  for (auto& [mark, threads] : processes) {
    workers.resident_bytes = SumKnown(workers.resident_bytes, threads.front()->resident_bytes);
    for (const auto figure : {&Worker::cpu_percent, &Worker::cpu_s}) CorrectFirstThread(threads, figure);
    for (Worker* thread : threads) {
      if (snapshot.shows_threads && !snapshot.is_of_top)
        thread->thread_count = thread->thread_count.Or(std::ssize(threads));
      thread->doing = DoingOf(*thread);
    }
  }
  workers.processes = std::ssize(processes);
  return workers;
}

}  // namespace effarchive
