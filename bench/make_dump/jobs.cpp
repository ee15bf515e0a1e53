#include "jobs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace make_dump {
namespace {

constexpr int kUsers = 2500;
constexpr int kAccounts = 320;

std::int64_t Whole(double value) { return static_cast<std::int64_t>(value); }

void DrawShape(Workload& workload, Random& random) {
  const double kind = random.Unit();
  if (kind < 0.55) {
    workload.partition = random.Pick({"common", "common", "short"});
    workload.cpus = random.Pick({1, 1, 1, 2, 4, 4, 8, 16});
    workload.is_array = random.Chance(0.25);
  } else if (kind < 0.62) {
    workload.partition = "bigmem";
    workload.cpus = random.Pick({1, 4, 16, 32});
  } else if (kind < 0.80) {
    workload.partition = random.Pick({"gpu", "gpu-long"});
    workload.gpus = random.Pick({1, 1, 1, 2, 4});
    workload.cpus = 8 * workload.gpus;
  } else {
    workload.partition = "mpi";
    workload.nodes = random.Pick({1, 2, 2, 4, 8, 12});
    workload.tasks = workload.cpus = 64 * workload.nodes;
    workload.srun_steps = random.Pick({1, 1, 2, 5});
  }
  const int mib_per_cpu = workload.partition == "bigmem" ? 32768 : random.Pick({1000, 2048, 4000, 4096, 8192});
  workload.memory_mib = workload.cpus * mib_per_cpu;
  workload.limit_s = 3600 * random.Pick({1, 2, 4, 8, 12, 24, 24, 48, 96});
}

// A job comes here cancelled. `fate` lies between 0 and 1.
void DrawEnding(Job& job, double fate, Random& random) {
  const Workload& workload = *job.workload;
  job.elapsed_s = 5 + Whole(workload.limit_s * workload.time_share * random.Between(0.6, 1.3));
  if (fate < 0.10) {
    job.state = "FAILED";
    job.exit_code = "1:0";
    job.elapsed_s = 5 + job.elapsed_s / 20;
  } else if (fate < 0.13) {
    job.elapsed_s = 5 + job.elapsed_s / 2;
  } else if (fate < 0.15) {
    job.state = "TIMEOUT";
    job.elapsed_s = workload.limit_s + random.Below(30);
  } else if (fate < 0.16) {
    job.state = "OUT_OF_MEMORY";
    job.exit_code = "0:125";
  } else {
    job.state = "COMPLETED";
  }
}

std::vector<Step> DrawSteps(const Workload& workload, std::int64_t start, std::int64_t elapsed_s, Random& random) {
  const std::int64_t cpu_ms =
      Whole(1000.0 * (elapsed_s * workload.cpus) * workload.cpu_share * random.Between(0.85, 1));
  const std::int64_t rss_kib =
      1 + Whole(1024.0 * workload.memory_mib * workload.memory_share * random.Between(0.8, 1)) / workload.tasks;
  const bool script_works = workload.srun_steps == 0;

  std::vector<Step> steps;
  steps.push_back({"batch", 1, workload.cpus / workload.nodes, 1, start, elapsed_s, script_works ? cpu_ms : 40,
                   script_works ? rss_kib : 5120});
  steps.push_back({"extern", workload.nodes, workload.cpus, workload.nodes, start, elapsed_s, 1, 0});
  for (int index = 0; index < workload.srun_steps; ++index) {
    const std::int64_t part_s = elapsed_s / workload.srun_steps;
    steps.push_back({std::to_string(index), workload.nodes, workload.cpus, workload.tasks, start + index * part_s,
                     part_s, cpu_ms / workload.srun_steps, rss_kib - rss_kib / 8 * index});
  }
  return steps;
}

void DrawCounters(Step& step, int gpus, Random& random) {
  if (step.suffix != "extern") step.bytes_read = random.Below(2'000'000'000);
  if (gpus > 0 && step.suffix == "batch") {
    step.gpu_util = random.Below(100 * gpus);
    step.gpu_memory_mib = random.Below(40'000);
  }
  step.pages = random.Below(50);
}

}  // namespace

Workload DrawWorkload(Random& random) {
  Workload workload;
  const int user = static_cast<int>(random.Skewed(kUsers));
  workload.user = fmt::format("user{:04}", user);
  workload.group = fmt::format("grp{:03}", user * 7 % kAccounts);
  workload.account = fmt::format("proj{:03}", (user * 7 + (random.Chance(0.1) ? 1 : 0)) % kAccounts);
  workload.qos = random.Pick({"normal", "normal", "normal", "short", "long"});
  const char* variant = random.Pick({"prod", "test", "v2", "sweep", "final", "chr"});
  const char* program = random.Pick({"bwa", "gromacs", "vasp", "train", "blast", "wrf", "cp2k", "rfmix", "sim"});
  workload.name = fmt::format("{}_{}", program, variant);
  DrawShape(workload, random);
  workload.cpu_share = random.Chance(0.2) ? 1.0 / workload.cpus : random.Between(0.3, 1);
  workload.memory_share = random.Between(0.1, 0.95);
  workload.memory_share *= random.Between(0.1, 1);
  workload.time_share = random.Skewed(0.7);
  workload.unique_names = !workload.is_array && random.Chance(0.3);
  return workload;
}

Job DrawJob(const Workload& workload, std::int64_t submit, Random& random) {
  Job job{.workload = &workload, .name = workload.name, .submit = submit};
  if (workload.unique_names) job.name += fmt::format("_S{:06}", random.Below(1'000'000));
  job.state = "CANCELLED by 5" + workload.user.substr(4);
  const double fate = random.Unit();
  if (fate < 0.03) return job;

  job.start = submit + Whole(40'000 * std::pow(random.Unit(), 6));
  DrawEnding(job, fate, random);
  job.steps = DrawSteps(workload, *job.start, job.elapsed_s, random);
  job.first_node = 1 + random.Below(900);
  for (Step& step : job.steps) {
    DrawCounters(step, workload.gpus, random);
    job.cpu_ms += step.cpu_ms;
    job.peak_kib = std::max(job.peak_kib, step.tasks * step.task_rss_kib);
  }
  return job;
}

}  // namespace make_dump
