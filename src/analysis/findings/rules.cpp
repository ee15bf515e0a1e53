#include "analysis/findings/rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/quantity.h"
#include "base/strings.h"

namespace effarchive {
namespace {

using JobFigures = const Evidence&;
using enum FindingKind;
using enum Unit;

// `test` takes a job and then the site's value of each threshold.
template <std::size_t kSize, class Test>
constexpr RuleTest When(const Threshold (&thresholds)[kSize], Test /*test*/) {
  RuleTest made{.holds = [](JobFigures job, const RuleLimits& limits) {
    std::array<double, kSize> values{};
    std::copy_n(limits.begin(), kSize, values.begin());
    return std::apply([&](auto... each) { return Test()(job, each...); }, values);
  }};
  std::ranges::copy(thresholds, made.thresholds.begin());
  return made;
}

template <class Test>
constexpr RuleTest When(Test /*test*/) {
  return {.holds = [](JobFigures job, const RuleLimits&) { return Test()(job); }};
}

std::string AsClock(double seconds) { return FormatDuration(std::llround(seconds)); }

// " of 4.0 GiB", for a sentence that holds without the figure.
std::string OfIfKnown(double figure, std::string (*format)(double)) {
  return std::isnan(figure) ? "" : " of " + format(figure);
}

double AllCoreHours(JobFigures job) { return job.core_hours; }
double IdleCoreHours(JobFigures job) { return job.core_hours * std::max(1 - job.cpu_eff / 100, 0.0); }
double UnneededCoreHours(JobFigures job) { return job.core_hours * std::max(1 - job.needed_percent / 100, 0.0); }

double UnusedGibHours(JobFigures job) { return (job.mem_alloc_bytes - job.mem_need_bytes) / kGiB * job.Hours(); }

constexpr std::string_view kCoreHours = "core-hours", kGpuHours = "GPU-hours", kGibHours = "GiB-hours";

// Cores stand idle by design in a job that is there for its GPUs or its memory.
bool HasNeedlessCores(JobFigures job, double cpu_eff) {
  return job.cpus > 1 && !job.is_gpu_job && job.asked_percent < cpu_eff;
}

// Nobody else could have had the rest of a node whose cores are all taken.
bool HasNeedlessMemory(JobFigures job, double mem_eff, double min_unused_bytes) {
  const bool are_nodes_seen = !(job.nodes > 1) || job.cpu_eff >= 0;
  return (job.IsComplete() || job.is_session) && are_nodes_seen && !job.fills_its_nodes &&
         job.fullest_node_mem_eff < mem_eff && job.mem_alloc_bytes - job.mem_need_bytes >= min_unused_bytes;
}

std::string DescribeBusyCores(JobFigures job) {
  return fmt::format("It kept {:.1f} of {} cores busy ({:.0f}%).", job.busy_cores, job.cpus, job.cpu_eff);
}

std::string DescribeMemoryUse(JobFigures job) {
  if (job.fullest_node_mem_eff > job.mem_eff)
    return fmt::format("Its fullest node used about {:.0f}% of its {}.", job.fullest_node_mem_eff,
                       FormatBytes(job.mem_alloc_bytes / job.nodes));
  return fmt::format("It used {} of its {} of memory ({:.0f}%).", FormatBytes(job.mem_need_bytes),
                     FormatBytes(job.mem_alloc_bytes), job.mem_eff);
}

// clang-format off
constexpr auto kRules = std::to_array<FindingRule>({
    {"abandoned_session", "an interactive session that was left open", kIdleJob,
     When({{"busy_cores", kNumber, 0.05}, {"min_s", kSeconds, kHour}, {"gpu_idle.gpu_eff"}},
          [](JobFigures job, double busy_cores, double min_s, double gpu_eff) {
            return job.is_session && job.busy_cores < busy_cores && job.elapsed_s >= min_s && !(job.gpu_use >= gpu_eff);
          }),
     {kCoreHours, AllCoreHours},
     [](JobFigures job) {
       return fmt::format("This session stayed open for {} and computed for {}.", AsClock(job.elapsed_s),
                          AsClock(job.busy_cores * job.elapsed_s));
     },
     "Close a session when you leave it, and ask for no longer than you will sit at it."},

    {"no_use", "a job that did nothing at all", kIdleJob,
     When({{"min_s", kSeconds, 10 * kMinute}},
          [](JobFigures job, double min_s) { return job.DidNothing() && job.elapsed_s >= min_s; }),
     {kCoreHours, AllCoreHours},
     [](JobFigures job) {
       return fmt::format("It ran for {} and computed for {}.", AsClock(job.elapsed_s),
                          AsClock(job.busy_cores * job.elapsed_s));
     },
     "Look for what it hangs on. If it did work, tell the centre, since its accounting does not see that work."},

    {"serial", "several cores, and work for about one", kIdleCores,
     When({{"min_busy_cores", kNumber, 0.7}, {"max_busy_cores", kNumber, 1.1}, {"low_cpu.cpu_eff"}},
          [](JobFigures job, double min_busy_cores, double max_busy_cores, double cpu_eff) {
            return HasNeedlessCores(job, cpu_eff) && job.busy_cores >= min_busy_cores &&
                   job.busy_cores <= max_busy_cores;
          }),
     {kCoreHours, UnneededCoreHours},
     [](JobFigures job) {
       return fmt::format("It kept {:.1f} of {} cores busy, like a serial program.", job.busy_cores, job.cpus);
     },
     "Ask for one core, or start it with as many threads or ranks as it has cores.", Cure::kRequest},

    {"idle_nodes", "nodes that stand idle while another works", kIdleCores,
     When([](JobFigures job) { return job.idle_nodes > 0; }),
     {kCoreHours, [](JobFigures job) { return job.core_hours * job.idle_nodes / job.nodes; }},
     [](JobFigures job) { return fmt::format("{} of its {} nodes did next to nothing.", job.idle_nodes, job.nodes); },
     "Reach them with srun or mpirun, or ask only for those that work.", Cure::kRequest},

    {"imbalanced", "work that is shared unevenly among tasks", kIdleCores,
     When({{"min_over_mean", kPercent, 50}},
          [](JobFigures job, double min_over_mean) { return job.balance_percent < min_over_mean; }),
     {kCoreHours, IdleCoreHours},
     [](JobFigures job) {
       return fmt::format("Its least busy task used {:.0f}% of the mean CPU time.", job.balance_percent);
     },
     "Share the work more evenly, or use fewer tasks."},

    {"io_heavy", "cores that may be waiting for the disk", kIdleCores,
     When({{"cpu_eff", kPercent, 50}, {"bytes_per_s", kBytes, 20 * kMiB}},
          [](JobFigures job, double cpu_eff, double bytes_per_s) {
            return !job.is_gpu_job && job.cpu_eff < cpu_eff && job.io_bytes_per_s >= bytes_per_s;
          }),
     {kCoreHours, UnneededCoreHours},
     [](JobFigures job) {
       return fmt::format("It moved {} a second on each node at {:.0f}% CPU use, so it may wait for the disk.",
                          FormatBytes(job.io_bytes_per_s), job.cpu_eff);
     },
     "Try local scratch, or fewer and larger reads and writes."},

    {"stalled", "one core, and that one often idle", kIdleCores,
     When({{"cpu_eff", kPercent, 75}},
          [](JobFigures job, double cpu_eff) { return job.cpus == 1 && !job.is_gpu_job && job.cpu_eff < cpu_eff; }),
     {kCoreHours, IdleCoreHours},
     [](JobFigures job) { return fmt::format("Its one core was busy {:.0f}% of the time.", job.cpu_eff); },
     "Look for what it waits for, such as the disk or the network; more cores will not help."},

    {"low_cpu", "more cores than it keeps busy", kIdleCores,
     When({{"cpu_eff", kPercent, 75}}, [](JobFigures job, double cpu_eff) { return HasNeedlessCores(job, cpu_eff); }),
     {kCoreHours, UnneededCoreHours}, DescribeBusyCores, "Use fewer cores or more threads.", Cure::kRequest},

    {"gpu_excess_cores", "more cores than come with its GPUs", kIdleCores,
     When({{"factor", kNumber, 1.25}, {"low_cpu.cpu_eff"}},
          [](JobFigures job, double factor, double cpu_eff) {
            return job.gpus > 0 && job.cpus > factor * job.node_share_of_gpus && job.asked_percent < cpu_eff;
          }),
     {kCoreHours, [](JobFigures job) { return std::min(UnneededCoreHours(job),
                                                       (job.cpus - job.node_share_of_gpus) * job.Hours()); }},
     [](JobFigures job) {
       return fmt::format("It took {} cores where {:.3g} come with its GPUs, and kept {:.1f} busy.", job.cpus,
                          job.node_share_of_gpus, job.busy_cores);
     },
     "Ask for fewer, so that others can use the node's other GPUs.", Cure::kRequest},

    {"oversubscribed", "more work than it has cores for", kHint,
     When({{"cpu_eff", kPercent, 105}, {"load", kPercent, 120}},
          [](JobFigures job, double cpu_eff, double load) { return job.cpu_eff > cpu_eff || job.load_percent > load; }),
     {kCoreHours, [](JobFigures job) { return job.core_hours * (std::fmax(job.cpu_eff, job.load_percent) / 100 - 1); }},
     [](JobFigures job) {
       return fmt::format("It had work for {:.1f} cores and asked for {}.",
                          job.cpus * std::fmax(job.cpu_eff, job.load_percent) / 100, job.cpus);
     },
     "Limit its threads (OMP_NUM_THREADS), or ask for more cores."},

    {"system_cpu", "much time in the operating system", kHint,
     When({{"share", kPercent, 30}}, [](JobFigures job, double share) { return job.system_percent > share; }),
     {kCoreHours, [](JobFigures job) { return job.core_hours * job.cpu_eff / 100 * job.system_percent / 100; }},
     [](JobFigures job) { return fmt::format("It spent {:.0f}% of its CPU time in the kernel.", job.system_percent); },
     "Look for many small reads and writes, short-lived processes, or threads that compete."},

    {"gpu_excess_memory", "more memory than comes with its GPUs", kIdleMemory,
     When({{"factor", kNumber, 1.25}, {"memory_overrequested.mem_eff"}, {"memory_overrequested.min_unused_bytes"}},
          [](JobFigures job, double factor, double mem_eff, double min_unused_bytes) {
            return job.gpus > 0 && job.held.memory > factor * job.node_share_of_gpus &&
                   HasNeedlessMemory(job, mem_eff, min_unused_bytes);
          }),
     {kGibHours, UnusedGibHours}, DescribeMemoryUse,
     "Ask for less, so that others can use the node's other GPUs.", Cure::kRequest},

    {"memory_overrequested", "far more memory than it uses", kIdleMemory,
     When({{"mem_eff", kPercent, 50}, {"min_unused_bytes", kBytes, 256 * kMiB}},
          [](JobFigures job, double mem_eff, double min_unused_bytes) {
            return HasNeedlessMemory(job, mem_eff, min_unused_bytes);
          }),
     {kGibHours, UnusedGibHours}, DescribeMemoryUse,
     "Ask for less memory, with a fifth to spare above the peak.", Cure::kRequest},

    {"memory_tight", "close to its memory limit", kRisk,
     When({{"mem_eff", kPercent, 80}},
          [](JobFigures job, double mem_eff) { return !job.is_killed_for_memory && job.mem_eff > mem_eff; }),
     {"core-hours at risk", AllCoreHours},
     [](JobFigures job) {
       return fmt::format("It used {:.0f}% of its memory limit{}, and samples miss spikes.", job.mem_eff,
                          OfIfKnown(job.mem_alloc_bytes, FormatBytes));
     },
     "If its input grows, ask for more before a run is killed.", Cure::kRequest, Shown::kAtOnce},

    {"out_of_memory", "killed at its memory limit", kLoss,
     When([](JobFigures job) { return job.is_killed_for_memory; }),
     {kCoreHours, AllCoreHours},
     [](JobFigures job) {
       return fmt::format("It was killed at its memory limit{}, so it needs more than its peak shows.",
                          OfIfKnown(job.mem_alloc_bytes, FormatBytes));
     },
     "Ask for at least half as much again.", Cure::kRequest, Shown::kAtOnce},

    {"time_overrequested", "far more time than it takes", kHint,
     When({{"time_eff", kPercent, 25}, {"min_unused_s", kSeconds, 30 * kMinute}},
          [](JobFigures job, double time_eff, double min_unused_s) {
            return job.IsComplete() && job.time_eff < time_eff && job.allowed_s - job.elapsed_s >= min_unused_s;
          }),
     {"core-hours reserved", [](JobFigures job) { return job.cpus * (job.allowed_s - job.elapsed_s) / kHour; }},
     [](JobFigures job) { return fmt::format("It ran for {} of {}.", AsClock(job.elapsed_s), AsClock(job.allowed_s)); },
     "With a shorter limit it fits into gaps and starts sooner.", Cure::kRequest},

    {"timeout", "killed at its time limit", kLoss,
     When([](JobFigures job) { return job.state == State::kTimeout && !job.sat_idle; }),
     {kCoreHours, AllCoreHours},
     [](JobFigures job) {
       return fmt::format("It was killed at its time limit{}.", OfIfKnown(job.time_limit_s, AsClock));
     },
     "Ask for more time, or write checkpoints.", Cure::kRequest, Shown::kAtOnce},

    {"gpu_idle", "GPUs that go unused", kIdleGpus,
     When({{"gpu_eff", kPercent, 2}}, [](JobFigures job, double /*in idle_gpus*/) { return job.idle_gpus > 0; }),
     {kGpuHours, [](JobFigures job) { return job.idle_gpus * job.Hours(); }},
     [](JobFigures job) {
       return job.idle_gpus < job.gpus ? fmt::format("{} of its {} GPUs went unused.", job.idle_gpus, job.gpus)
                                       : fmt::format("It left {} unused.", Plural(std::llround(job.gpus), "GPU"));
     },
     "Ask only for the GPUs that the program uses, or check that it can use them.", Cure::kRequest},

    {"gpu_low", "GPUs that are idle most of the time", kIdleGpus,
     When({{"gpu_eff", kPercent, 50}},
          [](JobFigures job, double gpu_eff) { return job.gpus > 0 && job.gpu_use < gpu_eff && !(job.idle_gpus > 0); }),
     {kGpuHours, [](JobFigures job) { return job.gpus * job.Hours() * (1 - job.gpu_use / 100); }},
     [](JobFigures job) {
       return fmt::format("{} busy {}{:.0f}% of the time.", job.gpus > 1 ? "Its GPUs were" : "Its GPU was",
                          std::isnan(job.gpu_eff) ? "at most " : "", job.gpu_use);
     },
     "Give a GPU larger batches or its data faster, or use fewer GPUs or a slice of one."},

    {"gpu_memory_low", "a smaller GPU would do", kHint,
     When({{"gpu_mem_eff", kPercent, 25}},
          [](JobFigures job, double gpu_mem_eff) {
            return job.IsComplete() && !(job.idle_gpus > 0) && job.gpu_mem_eff < gpu_mem_eff;
          }),
     {kGpuHours,
      [](JobFigures job) { return job.gpus * job.Hours() * (1 - std::fmax(job.gpu_mem_eff, job.gpu_eff) / 100); }},
     [](JobFigures job) { return fmt::format("It used {:.0f}% of its GPU memory.", job.gpu_mem_eff); },
     "It would fit a smaller GPU, or a slice of one."},

    {"tiny_tasks", "an array of very short tasks", kHint,
     When({{"min_tasks", kCount, 10}, {"median_s", kSeconds, 2 * kMinute}},
          [](JobFigures job, double min_tasks, double median_s) {
            return job.IsComplete() && job.array_tasks >= min_tasks && job.array_median_s < median_s &&
                   job.elapsed_s < median_s;
          }),
     {kCoreHours, AllCoreHours},
     [](JobFigures job) {
       return fmt::format("Its array's {} tasks ran for a median of {}, so starting them is much of the work.",
                          job.array_tasks, AsClock(job.array_median_s));
     },
     "Let each task do several pieces.", Cure::kProgram, Shown::kAtOnce},

    {"stragglers", "a task far slower than the rest of its array", kHint,
     When({{"min_tasks", kCount, 5}, {"factor", kNumber, 3}, {"min_delay_s", kSeconds, 5 * kMinute}},
          [](JobFigures job, double min_tasks, double factor, double min_delay_s) {
            return job.array_tasks >= min_tasks && job.elapsed_s > factor * job.array_median_s &&
                   job.elapsed_s - job.array_median_s >= min_delay_s;
          }),
     {kCoreHours, [](JobFigures job) { return job.core_hours * (1 - job.array_median_s / job.elapsed_s); }},
     [](JobFigures job) {
       return fmt::format("It ran for {} against its array's median of {}.", AsClock(job.elapsed_s),
                          AsClock(job.array_median_s));
     },
     "Check its input and its node, or split the work more evenly.", Cure::kProgram, Shown::kAtOnce},

    {"repeated_failures", "a workload that keeps failing", kLoss,
     When({{"in_a_row", kCount, 3}},
          [](JobFigures job, double in_a_row) {
            return job.failures_in_a_row > 0 && job.failures_in_a_row >= in_a_row &&
                   !(job.state == State::kTimeout && job.sat_idle);
          }),
     {kCoreHours, AllCoreHours},
     [](JobFigures job) { return fmt::format("Its workload failed {} times in a row.", job.failures_in_a_row); },
     "Find the cause with one small job before submitting more.", Cure::kProgram, Shown::kAtOnce},

    {"other", "no clear cause", kOtherWaste, When([](JobFigures) { return false; }), {kCoreHours, nullptr},
     [](JobFigures) { return std::string("No rule explains this part. Any request needs some margin."); },
     "There is nothing to change for it."},
});
// clang-format on
static_assert(kRules.size() <= RuleSet().size() && kRules[kOtherRule].id == "other");

}  // namespace

std::string_view NameOf(FindingKind kind) {
  using enum FindingKind;
  return IsWaste(kind) ? "waste" : kind == kLoss ? "loss" : kind == kRisk ? "risk" : "hint";
}

std::span<const FindingRule> FindingRules() { return kRules; }

std::size_t FindFindingRule(std::string_view id) {
  std::vector<std::string_view> ids;
  for (const FindingRule& rule : FindingRules()) {
    if (rule.id == id) return ids.size();
    ids.push_back(rule.id);
  }
  throw UnknownName("finding", id, ids);
}

RuleSet FindFindingRules(std::string_view comma_separated) {
  RuleSet rules;
  for (const std::string_view id : SplitList(comma_separated)) rules.set(FindFindingRule(id));
  return rules;
}

std::string IdsOf(RuleSet rules) {
  std::string ids;
  for (std::size_t i = 0; i < kRules.size(); ++i) {
    if (rules[i]) ids.append(ids.empty() ? "" : ";").append(kRules.at(i).id);
  }
  return ids;
}

RuleSet RulesOfKind(FindingKind kind) {
  RuleSet rules;
  for (std::size_t i = 0; i < kRules.size(); ++i) rules[i] = kRules.at(i).kind == kind;
  return rules;
}

}  // namespace effarchive
