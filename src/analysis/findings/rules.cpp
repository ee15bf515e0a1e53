#include "analysis/findings/rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/quantity.h"

namespace effarchive {
namespace {

using JobFigures = const Evidence&;
using Limits = const Thresholds&;
using RuleList = std::vector<FindingRule>;

std::string AsClock(double seconds) { return FormatDuration(std::llround(seconds)); }

// " of 4.0 GiB", for a sentence that holds without the figure.
std::string OfIfKnown(double figure, std::string (*format)(double)) {
  return std::isnan(figure) ? "" : " of " + format(figure);
}

double AllCoreHours(JobFigures job) { return job.core_hours; }
double IdleCoreHours(JobFigures job) { return job.core_hours * std::max(1 - job.cpu_eff / 100, 0.0); }
double UnneededCoreHours(JobFigures job) { return job.core_hours * std::max(1 - job.needed_percent / 100, 0.0); }

// Cores stand idle by design in a job that is there for its GPUs or its memory.
bool HasNeedlessCores(JobFigures job, Limits limit) {
  return job.cpus > 1 && !job.HasGpus() && job.needed_percent < limit.low_cpu_eff;
}

RuleList IdleCoreRules() {
  return {
      {"serial",
       "several cores, and about one core's worth of work",
       {{"min_busy_cores", Unit::kNumber, &Thresholds::serial_least_cores},
        {"max_busy_cores", Unit::kNumber, &Thresholds::serial_most_cores}},
       [](JobFigures job, Limits limit) {
         return HasNeedlessCores(job, limit) && job.busy_cores >= limit.serial_least_cores &&
                job.busy_cores <= limit.serial_most_cores;
       },
       CostKind::kIdleCores,
       UnneededCoreHours,
       [](JobFigures job) {
         return fmt::format(
             "It kept {:.1f} of {} cores busy, like a serial program. Ask for one core, or start it "
             "with {} threads or ranks.",
             job.busy_cores, job.cpus, job.cpus);
       }},
      {"idle_nodes",
       "one node works while others idle",
       {},
       [](JobFigures job, Limits) { return job.idle_nodes > 0; },
       CostKind::kIdleCores,
       [](JobFigures job) { return job.core_hours * job.idle_nodes / job.nodes; },
       [](JobFigures job) {
         return fmt::format("{} of its {} nodes did next to nothing. Reach them with srun or mpirun, or ask for {}.",
                            job.idle_nodes, job.nodes, job.nodes - job.idle_nodes);
       }},
      {"imbalanced",
       "the tasks' CPU times differ widely",
       {{"min_over_mean", Unit::kPercent, &Thresholds::imbalanced_percent}},
       [](JobFigures job, Limits limit) { return job.balance_percent < limit.imbalanced_percent; },
       CostKind::kIdleCores,
       IdleCoreHours,
       [](JobFigures job) {
         return fmt::format(
             "Its least busy task used {:.0f}% of the mean CPU time. Share the work more evenly, or "
             "use fewer tasks.",
             job.balance_percent);
       }},
      {"io_heavy",
       "low CPU use with heavy disk traffic",
       {{"cpu_eff", Unit::kPercent, &Thresholds::io_cpu_eff},
        {"bytes_per_s", Unit::kBytes, &Thresholds::io_bytes_per_s}},
       [](JobFigures job, Limits limit) {
         return !job.HasGpus() && job.cpu_eff < limit.io_cpu_eff && job.io_bytes_per_s >= limit.io_bytes_per_s;
       },
       CostKind::kIdleCores,
       UnneededCoreHours,
       [](JobFigures job) {
         return fmt::format(
             "It moved {} a second on each node at {:.0f}% CPU use, so it may wait for the disk. Try "
             "local scratch, or fewer and larger reads and writes.",
             FormatBytes(job.io_bytes_per_s), job.cpu_eff);
       }},
      {"stalled",
       "one core, and that one often idle",
       {{"cpu_eff", Unit::kPercent, &Thresholds::stalled_cpu_eff}},
       [](JobFigures job, Limits limit) {
         return job.cpus == 1 && !job.HasGpus() && job.cpu_eff < limit.stalled_cpu_eff;
       },
       CostKind::kIdleCores,
       IdleCoreHours,
       [](JobFigures job) {
         return fmt::format(
             "Its one core was busy {:.0f}% of the time. Look for what it waits for, such as the disk "
             "or the network; more cores will not help.",
             job.cpu_eff);
       }},
      {"low_cpu",
       "several cores, often idle, that neither memory nor a GPU explains",
       {{"cpu_eff", Unit::kPercent, &Thresholds::low_cpu_eff}},
       HasNeedlessCores,
       CostKind::kIdleCores,
       UnneededCoreHours,
       [](JobFigures job) {
         return fmt::format("It kept {:.1f} of {} cores busy ({:.0f}%). Use fewer cores or more threads.",
                            job.busy_cores, job.cpus, job.cpu_eff);
       }},
  };
}

RuleList BusyCoreRules() {
  return {
      {"oversubscribed",
       "more CPU time or load than cores",
       {{"cpu_eff", Unit::kPercent, &Thresholds::oversubscribed_cpu_eff},
        {"load", Unit::kPercent, &Thresholds::oversubscribed_load_percent}},
       [](JobFigures job, Limits limit) {
         return job.cpu_eff > limit.oversubscribed_cpu_eff || job.load_percent > limit.oversubscribed_load_percent;
       },
       CostKind::kCores,
       [](JobFigures job) { return job.core_hours * (std::fmax(job.cpu_eff, job.load_percent) / 100 - 1); },
       [](JobFigures job) {
         return fmt::format(
             "It had work for {:.1f} cores and asked for {}. Limit its threads (OMP_NUM_THREADS), or "
             "ask for more cores.",
             job.cpus * std::fmax(job.cpu_eff, job.load_percent) / 100, job.cpus);
       }},
      {"system_cpu",
       "much of the CPU time is the system's",
       {{"share", Unit::kPercent, &Thresholds::system_percent}},
       [](JobFigures job, Limits limit) { return job.system_percent > limit.system_percent; },
       CostKind::kCores,
       [](JobFigures job) { return job.core_hours * job.cpu_eff / 100 * job.system_percent / 100; },
       [](JobFigures job) {
         return fmt::format(
             "It spent {:.0f}% of its CPU time in the kernel. Look for many small reads and writes, "
             "short-lived processes, or threads that compete.",
             job.system_percent);
       }},
  };
}

RuleList MemoryRules() {
  return {
      {"memory_overrequested",
       "a completed job used little of its memory",
       {{"mem_eff", Unit::kPercent, &Thresholds::low_mem_eff},
        {"min_unused_bytes", Unit::kBytes, &Thresholds::unused_mem_bytes}},
       [](JobFigures job, Limits limit) {
         return job.IsComplete() && job.mem_eff < limit.low_mem_eff &&
                job.mem_alloc_bytes - job.mem_peak_bytes >= limit.unused_mem_bytes;
       },
       CostKind::kMemory,
       [](JobFigures job) { return (job.mem_alloc_bytes - job.mem_peak_bytes) / kGiB * job.Hours(); },
       [](JobFigures job) {
         return fmt::format("It used {} of {} ({:.0f}%). Ask for less memory, with a fifth to spare above the peak.",
                            FormatBytes(job.mem_peak_bytes), FormatBytes(job.mem_alloc_bytes), job.mem_eff);
       }},
      {"memory_tight",
       "it came close to its memory limit",
       {{"mem_eff", Unit::kPercent, &Thresholds::tight_mem_eff}},
       [](JobFigures job, Limits limit) {
         return job.state != State::kOutOfMemory && job.mem_eff > limit.tight_mem_eff;
       },
       CostKind::kAtRisk,
       AllCoreHours,
       [](JobFigures job) {
         return fmt::format(
             "It used {:.0f}% of its memory limit{}, and samples miss spikes. Ask for more before a "
             "run is killed.",
             job.mem_eff, OfIfKnown(job.mem_alloc_bytes, FormatBytes));
       }},
      {"out_of_memory",
       "killed at its memory limit",
       {},
       [](JobFigures job, Limits) { return job.state == State::kOutOfMemory; },
       CostKind::kCores,
       AllCoreHours,
       [](JobFigures job) {
         return fmt::format(
             "It was killed at its memory limit{}, so it needs more than its peak shows. Ask for half "
             "as much again.",
             OfIfKnown(job.mem_alloc_bytes, FormatBytes));
       }},
  };
}

RuleList TimeRules() {
  return {
      {"time_overrequested",
       "a completed job used a small share of its time limit",
       {{"time_eff", Unit::kPercent, &Thresholds::low_time_eff},
        {"min_unused_s", Unit::kSeconds, &Thresholds::unused_time_s}},
       [](JobFigures job, Limits limit) {
         return job.IsComplete() && job.time_eff < limit.low_time_eff &&
                job.time_limit_s - job.elapsed_s >= limit.unused_time_s;
       },
       CostKind::kReserved,
       [](JobFigures job) { return job.cpus * (job.time_limit_s - job.elapsed_s) / kHour; },
       [](JobFigures job) {
         return fmt::format("It ran for {} of {}. With a shorter limit it fits into gaps and starts sooner.",
                            AsClock(job.elapsed_s), AsClock(job.time_limit_s));
       }},
      {"timeout",
       "killed at its time limit",
       {},
       [](JobFigures job, Limits) { return job.state == State::kTimeout; },
       CostKind::kCores,
       AllCoreHours,
       [](JobFigures job) {
         return fmt::format("It was killed at its time limit{}. Ask for more time, or write checkpoints.",
                            OfIfKnown(job.time_limit_s, AsClock));
       }},
  };
}

RuleList GpuRules() {
  return {
      {"gpu_idle",
       "a GPU is unused, also one among several",
       {{"gpu_eff", Unit::kPercent, &Thresholds::idle_gpu_eff}},
       [](JobFigures job, Limits) { return job.idle_gpus > 0; },
       CostKind::kGpus,
       [](JobFigures job) { return job.idle_gpus * job.Hours(); },
       [](JobFigures job) {
         if (job.idle_gpus < job.gpus) {
           return fmt::format("{} of its {} GPUs went unused. Ask for {}, or make the program use them all.",
                              job.idle_gpus, job.gpus, job.gpus - job.idle_gpus);
         }
         return fmt::format("It left {} unused. Check that the program can use a GPU, or run it without.",
                            Plural(std::llround(job.idle_gpus), "GPU"));
       }},
      {"gpu_memory_low",
       "a smaller GPU would do",
       {{"gpu_mem_eff", Unit::kPercent, &Thresholds::low_gpu_mem_eff}},
       [](JobFigures job, Limits limit) {
         const bool has_idle_gpus = job.idle_gpus > 0;
         return job.IsComplete() && !has_idle_gpus && job.gpu_mem_eff < limit.low_gpu_mem_eff;
       },
       CostKind::kGpus,
       [](JobFigures job) { return job.gpus * job.Hours() * (1 - std::fmax(job.gpu_mem_eff, job.gpu_eff) / 100); },
       [](JobFigures job) {
         return fmt::format("It used {:.0f}% of its GPU memory, so it would fit a smaller GPU or a slice of one.",
                            job.gpu_mem_eff);
       }},
  };
}

RuleList RulesOfPeers() {
  return {
      {"tiny_tasks",
       "an array of very short tasks",
       {{"min_tasks", Unit::kCount, &Thresholds::tiny_array_tasks},
        {"median_s", Unit::kSeconds, &Thresholds::tiny_median_s}},
       [](JobFigures job, Limits limit) {
         return job.IsComplete() && job.array_tasks >= limit.tiny_array_tasks &&
                job.array_median_s < limit.tiny_median_s && job.elapsed_s < limit.tiny_median_s;
       },
       CostKind::kCores,
       AllCoreHours,
       [](JobFigures job) {
         return fmt::format(
             "Its array's {} tasks ran for a median of {}, so starting them is much of the work. Let "
             "each task do several pieces.",
             job.array_tasks, AsClock(job.array_median_s));
       }},
      {"stragglers",
       "a task far slower than the rest of its array",
       {{"min_tasks", Unit::kCount, &Thresholds::straggler_array_tasks},
        {"factor", Unit::kNumber, &Thresholds::straggler_factor},
        {"min_delay_s", Unit::kSeconds, &Thresholds::straggler_delay_s}},
       [](JobFigures job, Limits limit) {
         return job.array_tasks >= limit.straggler_array_tasks &&
                job.elapsed_s > limit.straggler_factor * job.array_median_s &&
                job.elapsed_s - job.array_median_s >= limit.straggler_delay_s;
       },
       CostKind::kCores,
       [](JobFigures job) { return job.core_hours * (1 - job.array_median_s / job.elapsed_s); },
       [](JobFigures job) {
         return fmt::format(
             "It ran for {} against its array's median of {}. Check its input and its node, or split "
             "the work more evenly.",
             AsClock(job.elapsed_s), AsClock(job.array_median_s));
       }},
      {"repeated_failures",
       "a workload that keeps failing",
       {{"in_a_row", Unit::kCount, &Thresholds::failures_in_a_row}},
       [](JobFigures job, Limits limit) {
         return job.failures_in_a_row > 0 && job.failures_in_a_row >= limit.failures_in_a_row;
       },
       CostKind::kCores,
       AllCoreHours,
       [](JobFigures job) {
         return fmt::format(
             "Its workload failed {} times in a row. Find the cause with one small job before "
             "submitting more.",
             job.failures_in_a_row);
       }},
  };
}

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

std::span<const FindingRule> FindingRules() {
  static const RuleList rules = [] {
    RuleList all;
    for (const auto some : {IdleCoreRules, BusyCoreRules, MemoryRules, TimeRules, GpuRules, RulesOfPeers}) {
      std::ranges::copy(some(), std::back_inserter(all));
    }
    return all;
  }();
  return rules;
}

std::size_t FindFindingRule(std::string_view id) {
  std::vector<std::string_view> ids;
  for (const FindingRule& rule : FindingRules()) {
    if (rule.id == id) return ids.size();
    ids.push_back(rule.id);
  }
  throw UnknownName("finding", id, ids);
}

}  // namespace effarchive
