#include "analysis/advice/shape.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/advice/limits.h"

namespace effarchive {
namespace {

constexpr double kOneThread = 1.05, kBusyEnough = 0.75, kAimedUse = 0.9;

// 1 to 8, then 10, 12, 14, 16, 20, 24 ...
std::int64_t RoundUpCpus(double cpus) {
  const auto quarter = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(cpus)) / 4);
  return RoundUpTo(cpus, std::max<std::int64_t>(quarter, 1));
}

Number DivideUp(Number amount, Number size) { return (amount + size - 1) / size; }

std::ptrdiff_t CountShowing(std::span<const PastRun> runs, RuleSet rules) {
  return std::ranges::count_if(runs, [rules](const PastRun& run) { return (run.signs & rules).any(); });
}

class Shaper {
 public:
  Shaper(const PresentRun& present, std::span<const PastRun> runs, std::size_t least_runs)
      : present_(present), from_(present.request), runs_(runs), least_runs_(least_runs) {}

  Request Run() {
    const bool is_in_doubt = std::ranges::any_of(runs_, &PastRun::is_doubtful) && !Most(&PastRun::working_nodes, 1);
    // Memory may come with the CPUs.
    const bool may_lack_memory = !from_.mem_bytes && std::ranges::any_of(runs_, &PastRun::ran_out_of_memory);
    if (!from_.cpus || !present_.are_nodes_known || runs_.size() < least_runs_ || is_in_doubt || may_lack_memory)
      return from_;
    DropIdleNodes();
    DropIdleGpus();
    DropIdleCpus();
    if (to_.HasShapeOf(from_)) return from_;
    if (from_.nodes > 1) FitOnFewerNodes();
    if (to_.tasks) to_.tasks = std::min(to_.tasks, to_.cpus);
    if (to_.nodes > 1) to_.tasks = std::max(to_.tasks, to_.nodes);
    const bool is_as_large = to_.nodes == from_.nodes && to_.cpus == from_.cpus && to_.gpus == from_.gpus;
    to_.cpus = to_.cpus / to_.tasks.Or(1) * to_.tasks.Or(1);
    return is_as_large ? from_ : to_;
  }

 private:
  // Unknown unless so many runs have the figure.
  template <class Figure>
  Figure Most(Figure PastRun::*figure, std::size_t least_runs) const {
    Figure most;
    std::size_t known = 0;
    for (const PastRun& run : runs_) {
      most = std::max(most, run.*figure);
      known += static_cast<bool>(run.*figure);
    }
    return known >= least_runs ? most : Figure();
  }

  // Node metrics often cover only a few runs, so one is enough.
  void DropIdleNodes() {
    const Number working = Most(&PastRun::least_nodes, 1).IfPositive();
    static const RuleSet rule = FindFindingRules("idle_nodes");
    if (!AnyShows(runs_, rule) || !working || working >= from_.nodes) return;
    to_.nodes = working;
    to_.cpus = working * from_.PerNode(from_.cpus);
    if (from_.gpus) to_.gpus = working * from_.PerNode(from_.gpus);
  }

  void DropIdleGpus() {
    static const RuleSet rule = FindFindingRules("gpu_idle");
    const Number counted = Most(&PastRun::working_gpus, least_runs_);
    // A run with only a peak may have spread its work over them all, unless it did no more than those that were
    // counted.
    if (AnyShows(runs_, rule) && counted && counted >= Most(&PastRun::least_gpus, 1))
      to_.gpus = std::min(to_.gpus, counted);
  }

  void DropIdleCpus() {
    static const RuleSet rules = FindFindingRules("serial,low_cpu,gpu_excess_cores,abandoned_session");
    const Real busy = Most(&PastRun::busy_cores, least_runs_);
    if (!busy || (!ManyShow(runs_, rules) && to_.gpus == from_.gpus)) return;
    const Worth& worth = present_.worth;
    const double needed = *busy * worth.threads_per_core;
    const double blocked = OrNan(Most(&PastRun::mem_need_bytes, 1)) * kMemoryMargin / worth.bytes_per_cpu;
    if (std::fmax(needed, blocked) >= kBusyEnough * OrNan(to_.cpus)) return;

    Number cpus = CpusToKeepBusy(*busy, worth.threads_per_core);
    // The cores that come with its GPUs are of no use to others.
    if (const double own = OrNan(to_.gpus) * worth.cpus_per_gpu; own > OrNan(cpus)) cpus = std::llround(own);
    if (from_.tasks && cpus < from_.tasks &&
        4 * std::ranges::count_if(runs_, &PastRun::has_idle_tasks) >= 3 * std::ssize(runs_))
      to_.tasks = std::max<Number>(cpus, 2);
    to_.cpus = std::min(to_.cpus, DivideUp(cpus, to_.tasks.Or(1)) * to_.tasks.Or(1));
  }

  // A job that stays on several nodes keeps what it had of each.
  void FitOnFewerNodes() {
    const Number node_bytes = present_.partition->limits.mem_bytes.Or(from_.mem_bytes / from_.nodes);
    const Number bytes = Most(&PastRun::mem_need_bytes, 1) * 3 / 2;
    const Number for_memory = DivideUp(bytes, node_bytes).Or(to_.nodes);
    const Number for_gpus = DivideUp(to_.gpus, from_.PerNode(from_.gpus));
    to_.nodes = std::min(to_.nodes, std::max({DivideUp(to_.cpus, from_.PerNode(from_.cpus)), for_memory, for_gpus}));
    const bool has_fewer_tasks = to_.tasks != from_.tasks;
    // Each node must get as many tasks, or one would lack the CPUs and memory for its own.
    while (!has_fewer_tasks && to_.nodes < from_.nodes && to_.tasks.OrZero() % *to_.nodes != 0)
      to_.nodes = to_.nodes + 1;
    if (to_.nodes == 1) return;
    to_.cpus = std::min(from_.cpus, to_.nodes * from_.PerNode(from_.cpus));
    if (has_fewer_tasks) to_.tasks = std::min(from_.tasks, to_.cpus);
    if (to_.gpus > 0) to_.gpus = to_.nodes * to_.PerNode(to_.gpus);
  }

  const PresentRun& present_;
  const Request& from_;
  std::span<const PastRun> runs_;
  std::size_t least_runs_;
  Request to_ = from_;
};

}  // namespace

Request SizeShape(const PresentRun& present, std::span<const PastRun> runs, std::size_t least_runs) {
  return Shaper(present, runs, least_runs).Run();
}

std::int64_t CpusToKeepBusy(double busy_cores, double threads_per_core) {
  return RoundUpCpus(busy_cores <= kOneThread ? threads_per_core : busy_cores * threads_per_core / kAimedUse);
}

bool AnyShows(std::span<const PastRun> runs, RuleSet rules) { return CountShowing(runs, rules) > 0; }
bool ManyShow(std::span<const PastRun> runs, RuleSet rules) {
  return 4 * CountShowing(runs, rules) >= std::ssize(runs);
}

}  // namespace effarchive
