#include "analysis/findings/rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/quantity.h"

namespace effarchive {
namespace {

using JobFigures = const Evidence&;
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

// Cores stand idle by design in a job that is there for its GPUs or its memory.
bool HasNeedlessCores(JobFigures job, double cpu_eff) {
  return job.cpus > 1 && !job.is_gpu_job && job.needed_percent < cpu_eff;
}

constexpr FindingRule kSerialRule{
    "serial",
    "several cores, and about one core's worth of work",
    When({{"min_busy_cores", kNumber, 0.7}, {"max_busy_cores", kNumber, 1.1}, {"low_cpu.cpu_eff"}},
         [](JobFigures job, double min_busy_cores, double max_busy_cores, double cpu_eff) {
           return HasNeedlessCores(job, cpu_eff) && job.busy_cores >= min_busy_cores &&
                  job.busy_cores <= max_busy_cores;
         }),
    {CostKind::kIdleCores, UnneededCoreHours},
    [](JobFigures job) {
      return fmt::format(
          "It kept {:.1f} of {} cores busy, like a serial program. Ask for one core, or start it "
          "with {} threads or ranks.",
          job.busy_cores, job.cpus, job.cpus);
    }};

constexpr FindingRule kIdleNodesRule{
    "idle_nodes",
    "one node works while others idle",
    When([](JobFigures job) { return job.idle_nodes > 0; }),
    {CostKind::kIdleCores, [](JobFigures job) { return job.core_hours * job.idle_nodes / job.nodes; }},
    [](JobFigures job) {
      return fmt::format("{} of its {} nodes did next to nothing. Reach them with srun or mpirun, or ask for {}.",
                         job.idle_nodes, job.nodes, job.nodes - job.idle_nodes);
    }};

constexpr FindingRule kImbalancedRule{
    "imbalanced",
    "the tasks' CPU times differ widely",
    When({{"min_over_mean", kPercent, 50}},
         [](JobFigures job, double min_over_mean) { return job.balance_percent < min_over_mean; }),
    {CostKind::kIdleCores, IdleCoreHours},
    [](JobFigures job) {
      return fmt::format(
          "Its least busy task used {:.0f}% of the mean CPU time. Share the work more evenly, or "
          "use fewer tasks.",
          job.balance_percent);
    }};

constexpr FindingRule kIoHeavyRule{
    "io_heavy",
    "low CPU use with heavy disk traffic",
    When({{"cpu_eff", kPercent, 50}, {"bytes_per_s", kBytes, 20 * kMiB}},
         [](JobFigures job, double cpu_eff, double bytes_per_s) {
           return !job.is_gpu_job && job.cpu_eff < cpu_eff && job.io_bytes_per_s >= bytes_per_s;
         }),
    {CostKind::kIdleCores, UnneededCoreHours},
    [](JobFigures job) {
      return fmt::format(
          "It moved {} a second on each node at {:.0f}% CPU use, so it may wait for the disk. Try "
          "local scratch, or fewer and larger reads and writes.",
          FormatBytes(job.io_bytes_per_s), job.cpu_eff);
    }};

constexpr FindingRule kStalledRule{
    "stalled",
    "one core, and that one often idle",
    When({{"cpu_eff", kPercent, 75}},
         [](JobFigures job, double cpu_eff) { return job.cpus == 1 && !job.is_gpu_job && job.cpu_eff < cpu_eff; }),
    {CostKind::kIdleCores, IdleCoreHours},
    [](JobFigures job) {
      return fmt::format(
          "Its one core was busy {:.0f}% of the time. Look for what it waits for, such as the disk "
          "or the network; more cores will not help.",
          job.cpu_eff);
    }};

constexpr FindingRule kLowCpuRule{
    "low_cpu",
    "several cores, often idle, that neither memory nor a GPU explains",
    When({{"cpu_eff", kPercent, 75}}, [](JobFigures job, double cpu_eff) { return HasNeedlessCores(job, cpu_eff); }),
    {CostKind::kIdleCores, UnneededCoreHours},
    [](JobFigures job) {
      return fmt::format("It kept {:.1f} of {} cores busy ({:.0f}%). Use fewer cores or more threads.", job.busy_cores,
                         job.cpus, job.cpu_eff);
    }};

constexpr FindingRule kOversubscribedRule{
    "oversubscribed",
    "more CPU time or load than cores",
    When({{"cpu_eff", kPercent, 105}, {"load", kPercent, 120}},
         [](JobFigures job, double cpu_eff, double load) { return job.cpu_eff > cpu_eff || job.load_percent > load; }),
    {CostKind::kCores,
     [](JobFigures job) { return job.core_hours * (std::fmax(job.cpu_eff, job.load_percent) / 100 - 1); }},
    [](JobFigures job) {
      return fmt::format(
          "It had work for {:.1f} cores and asked for {}. Limit its threads (OMP_NUM_THREADS), or "
          "ask for more cores.",
          job.cpus * std::fmax(job.cpu_eff, job.load_percent) / 100, job.cpus);
    }};

constexpr FindingRule kSystemCpuRule{
    "system_cpu",
    "much of the CPU time is the system's",
    When({{"share", kPercent, 30}}, [](JobFigures job, double share) { return job.system_percent > share; }),
    {CostKind::kCores, [](JobFigures job) { return job.core_hours * job.cpu_eff / 100 * job.system_percent / 100; }},
    [](JobFigures job) {
      return fmt::format(
          "It spent {:.0f}% of its CPU time in the kernel. Look for many small reads and writes, "
          "short-lived processes, or threads that compete.",
          job.system_percent);
    }};

constexpr FindingRule kMemoryOverrequestedRule{
    "memory_overrequested",
    "a completed job used little of its memory",
    When({{"mem_eff", kPercent, 50}, {"min_unused_bytes", kBytes, 256 * kMiB}},
         [](JobFigures job, double mem_eff, double min_unused_bytes) {
           return job.IsComplete() && job.mem_eff < mem_eff &&
                  job.mem_alloc_bytes - job.mem_peak_bytes >= min_unused_bytes;
         }),
    {CostKind::kMemory, [](JobFigures job) { return (job.mem_alloc_bytes - job.mem_peak_bytes) / kGiB * job.Hours(); }},
    [](JobFigures job) {
      return fmt::format("It used {} of {} ({:.0f}%). Ask for less memory, with a fifth to spare above the peak.",
                         FormatBytes(job.mem_peak_bytes), FormatBytes(job.mem_alloc_bytes), job.mem_eff);
    }};

constexpr FindingRule kMemoryTightRule{
    "memory_tight",
    "it came close to its memory limit",
    When({{"mem_eff", kPercent, 80}},
         [](JobFigures job, double mem_eff) { return job.state != State::kOutOfMemory && job.mem_eff > mem_eff; }),
    {CostKind::kAtRisk, AllCoreHours},
    [](JobFigures job) {
      return fmt::format(
          "It used {:.0f}% of its memory limit{}, and samples miss spikes. Ask for more before a "
          "run is killed.",
          job.mem_eff, OfIfKnown(job.mem_alloc_bytes, FormatBytes));
    }};

constexpr FindingRule kOutOfMemoryRule{
    "out_of_memory",
    "killed at its memory limit",
    When([](JobFigures job) { return job.state == State::kOutOfMemory; }),
    {CostKind::kCores, AllCoreHours},
    [](JobFigures job) {
      return fmt::format(
          "It was killed at its memory limit{}, so it needs more than its peak shows. Ask for half "
          "as much again.",
          OfIfKnown(job.mem_alloc_bytes, FormatBytes));
    }};

constexpr FindingRule kTimeOverrequestedRule{
    "time_overrequested",
    "a completed job used a small share of its time limit",
    When({{"time_eff", kPercent, 25}, {"min_unused_s", kSeconds, 30 * kMinute}},
         [](JobFigures job, double time_eff, double min_unused_s) {
           return job.IsComplete() && job.time_eff < time_eff && job.time_limit_s - job.elapsed_s >= min_unused_s;
         }),
    {CostKind::kReserved, [](JobFigures job) { return job.cpus * (job.time_limit_s - job.elapsed_s) / kHour; }},
    [](JobFigures job) {
      return fmt::format("It ran for {} of {}. With a shorter limit it fits into gaps and starts sooner.",
                         AsClock(job.elapsed_s), AsClock(job.time_limit_s));
    }};

constexpr FindingRule kTimeoutRule{"timeout",
                                   "killed at its time limit",
                                   When([](JobFigures job) { return job.state == State::kTimeout; }),
                                   {CostKind::kCores, AllCoreHours},
                                   [](JobFigures job) {
                                     return fmt::format(
                                         "It was killed at its time limit{}. Ask for more time, or write checkpoints.",
                                         OfIfKnown(job.time_limit_s, AsClock));
                                   }};

constexpr FindingRule kGpuIdleRule{
    "gpu_idle",
    "a GPU is unused, also one among several",
    When({{"gpu_eff", kPercent, 2}}, [](JobFigures job, double /*in idle_gpus*/) { return job.idle_gpus > 0; }),
    {CostKind::kGpus, [](JobFigures job) { return job.idle_gpus * job.Hours(); }},
    [](JobFigures job) {
      if (job.idle_gpus < job.gpus) {
        return fmt::format("{} of its {} GPUs went unused. Ask for {}, or make the program use them all.",
                           job.idle_gpus, job.gpus, job.gpus - job.idle_gpus);
      }
      return fmt::format("It left {} unused. Check that the program can use a GPU, or run it without.",
                         Plural(std::llround(job.idle_gpus), "GPU"));
    }};

constexpr FindingRule kGpuMemoryLowRule{
    "gpu_memory_low",
    "a smaller GPU would do",
    When({{"gpu_mem_eff", kPercent, 25}},
         [](JobFigures job, double gpu_mem_eff) {
           const bool has_idle_gpus = job.idle_gpus > 0;
           return job.IsComplete() && !has_idle_gpus && job.gpu_mem_eff < gpu_mem_eff;
         }),
    {CostKind::kGpus,
     [](JobFigures job) { return job.gpus * job.Hours() * (1 - std::fmax(job.gpu_mem_eff, job.gpu_eff) / 100); }},
    [](JobFigures job) {
      return fmt::format("It used {:.0f}% of its GPU memory, so it would fit a smaller GPU or a slice of one.",
                         job.gpu_mem_eff);
    }};

constexpr FindingRule kTinyTasksRule{
    "tiny_tasks",
    "an array of very short tasks",
    When({{"min_tasks", kCount, 10}, {"median_s", kSeconds, 2 * kMinute}},
         [](JobFigures job, double min_tasks, double median_s) {
           return job.IsComplete() && job.array_tasks >= min_tasks && job.array_median_s < median_s &&
                  job.elapsed_s < median_s;
         }),
    {CostKind::kCores, AllCoreHours},
    [](JobFigures job) {
      return fmt::format(
          "Its array's {} tasks ran for a median of {}, so starting them is much of the work. Let "
          "each task do several pieces.",
          job.array_tasks, AsClock(job.array_median_s));
    }};

constexpr FindingRule kStragglersRule{
    "stragglers",
    "a task far slower than the rest of its array",
    When({{"min_tasks", kCount, 5}, {"factor", kNumber, 3}, {"min_delay_s", kSeconds, 5 * kMinute}},
         [](JobFigures job, double min_tasks, double factor, double min_delay_s) {
           return job.array_tasks >= min_tasks && job.elapsed_s > factor * job.array_median_s &&
                  job.elapsed_s - job.array_median_s >= min_delay_s;
         }),
    {CostKind::kCores, [](JobFigures job) { return job.core_hours * (1 - job.array_median_s / job.elapsed_s); }},
    [](JobFigures job) {
      return fmt::format(
          "It ran for {} against its array's median of {}. Check its input and its node, or split "
          "the work more evenly.",
          AsClock(job.elapsed_s), AsClock(job.array_median_s));
    }};

constexpr FindingRule kRepeatedFailuresRule{
    "repeated_failures",
    "a workload that keeps failing",
    When(
        {{"in_a_row", kCount, 3}},
        [](JobFigures job, double in_a_row) { return job.failures_in_a_row > 0 && job.failures_in_a_row >= in_a_row; }),
    {CostKind::kCores, AllCoreHours},
    [](JobFigures job) {
      return fmt::format(
          "Its workload failed {} times in a row. Find the cause with one small job before "
          "submitting more.",
          job.failures_in_a_row);
    }};

constexpr std::array kRules{
    kSerialRule,         kIdleNodesRule,   kImbalancedRule,
    kIoHeavyRule,        kStalledRule,     kLowCpuRule,
    kOversubscribedRule, kSystemCpuRule,   kMemoryOverrequestedRule,
    kMemoryTightRule,    kOutOfMemoryRule, kTimeOverrequestedRule,
    kTimeoutRule,        kGpuIdleRule,     kGpuMemoryLowRule,
    kTinyTasksRule,      kStragglersRule,  kRepeatedFailuresRule,
};
static_assert(kRules.size() <= RuleSet().size());

}  // namespace

std::string_view NameOfHours(CostKind kind) {
  switch (kind) {
    case CostKind::kMemory:
      return "GiB-hours";
    case CostKind::kGpus:
      return "GPU-hours";
    case CostKind::kAtRisk:
      return "core-hours at risk";
    case CostKind::kReserved:
      return "core-hours reserved";
    default:
      return "core-hours";
  }
}

double CostInCoreHours(CostKind kind, double hours, const Evidence& job, const Thresholds& thresholds) {
  if (kind == CostKind::kMemory) {
    // Memory that comes with the job's own cores keeps no other job waiting.
    const double blocked_cores = job.mem_alloc_bytes / kGiB / thresholds.gib_per_core - job.cpus;
    return std::fmin(hours / thresholds.gib_per_core, std::max(blocked_cores, 0.0) * job.Hours());
  }
  if (kind == CostKind::kGpus) return hours * thresholds.cores_per_gpu;
  return kind == CostKind::kAtRisk || kind == CostKind::kReserved ? 0 : hours;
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

}  // namespace effarchive
