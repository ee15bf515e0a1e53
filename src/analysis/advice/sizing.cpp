#include "analysis/advice/sizing.h"

#include <algorithm>
#include <cmath>

#include "analysis/advice/limits.h"
#include "analysis/advice/shape.h"

namespace effarchive {
namespace {

// What memory is asked for by.
Number UnitsOf(const Request& request) { return request.is_memory_per_cpu ? request.cpus : request.nodes; }

// The latest run was killed, and that is news: not one more of the odd kills that a long history has.
bool HaveKillsBegun(const PresentRun& present, std::span<const PastRun> runs, bool PastRun::*was_killed) {
  if (present.is_asked_about && present.*was_killed) return true;
  constexpr std::size_t kRecentRuns = 20;
  const auto recent_kills = std::ranges::count_if(runs.last(std::min(kRecentRuns, runs.size())), was_killed);
  return runs.back().*was_killed && 2 * recent_kills >= std::ranges::count_if(runs, was_killed);
}

bool LacksLimit(const PresentRun& present, Number limit) {
  return !limit && Describe(present.scheduler).may_request_nothing;
}

// For each of its units.
Demand MemoryDemand(const Request& to, const PresentRun& present, std::span<const PastRun> runs) {
  static const RuleSet too_much = RulesOfKind(FindingKind::kIdleMemory);
  static const RuleSet too_little = FindFindingRules("memory_tight,out_of_memory");
  const Request& from = present.request;
  const double units = OrNan(UnitsOf(to));
  const bool is_reshaped = !to.HasShapeOf(from), fills_nodes = OrNan(to.cpus / to.nodes) >= present.worth.node_cpus;
  Demand demand{.have_kills_begun = HaveKillsBegun(present, runs, &PastRun::ran_out_of_memory),
                .current = Divide(from.mem_bytes, OrNan(UnitsOf(from))),
                .enough = Divide(from.mem_bytes, units),
                .may_fall = !fills_nodes && (is_reshaped || ManyShow(runs, too_much)),
                .may_rise = is_reshaped || AnyShows(runs, too_little) || LacksLimit(present, from.mem_bytes)};
  // Any shell needs a little, and someone who comes back to a session needs more.
  demand.least = std::fmin(OrNan(to.nodes * (present.sat_idle ? 2 * kGiB : 256 * kMiB)) / units, OrNan(demand.enough));
  std::size_t close_calls = 0;
  for (const PastRun& run : runs) {
    if (run.ran_out_of_memory && run.request.mem_bytes > from.mem_bytes)
      continue;  // Its user has since found it to need less.
    const Real need = Divide(BytesOn(to, run), units), limit = Divide(run.request.mem_bytes, units);
    if (run.ran_out_of_memory && limit)
      demand.fatal_limits.push_back(std::max(*limit, need.value_or(0) / kMemoryMargin));
    if (run.is_complete && !run.ran_out_of_memory) {
      if (need) demand.needs.push_back(*need);
      close_calls += OrNan(need) > kCloseCall * OrNan(demand.enough);
    } else if (need) {
      // However rare its kind, a killed run needed what it was seen to use.
      const double margin = *need * kMemoryMargin;
      demand.least = std::max(demand.least, run.ran_out_of_memory ? margin : std::fmin(margin, OrNan(demand.enough)));
    }
  }
  demand.is_close = 4 * close_calls >= runs.size();
  return demand;
}

Demand TimeDemand(const Request& to, const PresentRun& present, std::span<const PastRun> runs) {
  static const RuleSet too_much = FindFindingRules("time_overrequested"), too_little = FindFindingRules("timeout");
  const bool is_reshaped = !to.HasShapeOf(present.request);
  const bool mostly_sat_idle = 2 * std::ranges::count_if(runs, &PastRun::sat_idle) >= std::ssize(runs);
  Demand demand{.have_kills_begun = HaveKillsBegun(present, runs, &PastRun::ran_out_of_time),
                .current = Divide(present.request.time_limit_s, 1),
                .enough = demand.current,
                .may_fall = ManyShow(runs, too_much) || LacksLimit(present, present.request.time_limit_s),
                .may_rise = !mostly_sat_idle && (is_reshaped || AnyShows(runs, too_little))};
  for (const PastRun& run : runs) {
    const double elapsed_s = OrNan(run.elapsed_s), seconds = std::max(SecondsOn(to, run), 1.0);
    if (run.is_complete) {
      demand.needs.push_back(seconds);
      demand.is_close |= seconds > 1.01 * elapsed_s && seconds > kCloseCall * OrNan(demand.enough);
    }
    // The scheduler kills a little late, which would make an odd figure of a round one.
    if (run.ran_out_of_time &&
        !(present.request.time_limit_s && run.request.time_limit_s > present.request.time_limit_s))
      demand.fatal_limits.push_back(seconds - std::fmax(elapsed_s - OrNan(run.request.time_limit_s), 0));
  }
  return demand;
}

SizedRequest SizeLimits(Request to, const PresentRun& present, std::span<const PastRun> runs, std::size_t least_runs) {
  const Request& from = present.request;
  const bool was_killed = std::ranges::any_of(runs, &PastRun::ran_out_of_memory);
  const bool can_size_memory =
      present.are_nodes_known && (from.mem_bytes || !was_killed || LacksLimit(present, from.mem_bytes));
  const Number bytes = can_size_memory ? SizeMemory(MemoryDemand(to, present, runs), least_runs) : Number();
  const Number seconds = SizeTime(TimeDemand(to, present, runs), least_runs);
  const bool has_same_bytes = UnitsOf(to) == UnitsOf(from) && bytes == from.mem_bytes / UnitsOf(from);
  if (bytes && !has_same_bytes) to.mem_bytes = bytes * UnitsOf(to);
  if (!bytes && to.nodes != from.nodes) to.mem_bytes = from.mem_bytes / from.nodes * to.nodes;
  to.time_limit_s = seconds.Or(from.time_limit_s);
  SizedRequest sized{to, to,
                     static_cast<std::size_t>(std::ranges::count_if(runs, &PastRun::has_cpu_time)) >= least_runs,
                     bool{bytes}, bool{seconds}};

  // What it has had was allowed, whatever the partition's limits say.
  const NodeLimits& limits = present.partition->limits;
  if (const Number most = limits.mem_bytes * to.nodes;
      most && to.mem_bytes > std::max(most, from.mem_bytes / from.nodes * to.nodes)) {
    const Number for_each = std::max(most, from.mem_bytes / from.nodes * to.nodes) / UnitsOf(to) / kMiB * kMiB;
    sized.request.mem_bytes = for_each * UnitsOf(to);
    // The last few percent of a node are not worth an edit to a job that has always fitted.
    if (!was_killed && to.HasShapeOf(from)) sized.request.mem_bytes = sized.wanted.mem_bytes = from.mem_bytes;
  }
  if (limits.time_limit_s && to.time_limit_s)
    sized.request.time_limit_s = std::min(to.time_limit_s, std::max(limits.time_limit_s, from.time_limit_s));
  return sized;
}

}  // namespace

double SecondsOn(const Request& request, const PastRun& run) {
  const auto elapsed_s = static_cast<double>(run.elapsed_s.OrZero());
  const Request& had = run.request;
  // Where it is known that one node did the work, the others' CPUs were no part of it.
  const Number nodes = run.working_nodes.IfPositive().Or(run.is_doubtful ? request.nodes : had.nodes);
  const double before = OrNan(had.cpus * nodes / had.nodes), after = OrNan(request.cpus);
  if (!(after < before)) return elapsed_s;
  const double parallel_share = std::max(run.busy_cores.value_or(after) - 1, 0.0) / (before - 1);
  return elapsed_s * (1 - parallel_share + parallel_share * before / after);
}

Number BytesOn(const Request& request, const PastRun& run) {
  const Number need = run.mem_need_bytes;
  const Number nodes = request.is_memory_per_cpu ? std::min(request.nodes, run.request.nodes) : request.nodes;
  const Number spread = request.is_memory_per_cpu && run.narrow_step_bytes && need
                            ? std::max(need, run.narrow_step_bytes * run.request.cpus)
                            : need / std::min(run.nodes_of_peak, nodes) * nodes;
  // It did fit, however unevenly.
  return run.request.mem_bytes && spread ? std::min(spread, std::max(run.request.mem_bytes, need)) : spread;
}

double HeldBy(const Request& request, const Worth& worth) {
  return worth.core_weight *
         worth.Held(OrNan(request.nodes), OrNan(request.cpus), OrNan(request.mem_bytes), OrNan(request.gpus)).Largest();
}

SizedRequest SizeRequest(const PresentRun& present, std::span<const PastRun> runs, std::size_t least_runs) {
  constexpr double kLeastSaving = 0.1;
  const Request& from = present.request;
  if (runs.empty() || present.acceptance) return {from, from};
  const Request shape = SizeShape(present, runs, least_runs);
  if (!shape.HasShapeOf(from)) {
    // Fewer cores free nothing where its memory still keeps others off them, or cannot be had on fewer nodes.
    const SizedRequest smaller = SizeLimits(shape, present, runs, least_runs);
    const bool frees = shape.gpus != from.gpus || !smaller.has_memory ||
                       HeldBy(smaller.request, present.worth) <= (1 - kLeastSaving) * HeldBy(from, present.worth);
    if (frees && smaller.request == smaller.wanted) return smaller;
  }
  SizedRequest sized = SizeLimits(from, present, runs, least_runs);
  const Real busiest = std::ranges::max(runs, {}, &PastRun::busy_cores).busy_cores;
  if (!from.cpus && busiest) sized.cpus_without_request = CpusToKeepBusy(*busiest, 1);
  return sized;
}

}  // namespace effarchive
