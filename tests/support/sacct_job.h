// A sacct dump from a few figures a job, for tests of what is made of jobs.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <vector>

#include "base/quantity.h"

namespace effarchive::testing {

// As it stands, a job with nothing wrong.
struct SacctJob {
  std::string id;  // By default its place in the dump, from 1.
  std::string name = "sim", user = "u01", partition = "main", state = "COMPLETED";
  int nodes = 1, cpus = 4, gpus = 0, mem_gib = 16;
  int elapsed_s = 3600, limit_s = 7200;
  double busy_cores = 3.6, peak_gib = 10;
  double system_share = 0.01, least_task_share = 1, read_gib = 0;
  int tasks = 1, step_nodes = 1, gpu_peak = 90;
  int days_later = 0;
  bool has_step = true;  // Without it, the dump of sacct -X.
};

inline std::string SacctDump(const std::vector<SacctJob>& jobs) {
  std::string dump =
      "JobID|User|Partition|State|Submit|Start|End|Timelimit|NNodes|AllocTRES|TotalCPU|SystemCPU|NTasks|AveCPU|MinCPU|"
      "TRESUsageInTot|JobName\n";
  const auto clock = [](double seconds) { return FormatDuration(static_cast<std::int64_t>(seconds)); };
  const auto kib = [](double gib) { return static_cast<std::int64_t>(gib * 1024 * 1024); };
  std::int64_t number = 0;
  for (const SacctJob& job : jobs) {
    const std::int64_t start = 1'740'000'000 + 600 * ++number + job.days_later * kDay;
    const std::string id = job.id.empty() ? fmt::to_string(number) : job.id;
    const std::string end = job.state == "RUNNING" ? "Unknown" : fmt::to_string(start + job.elapsed_s);
    const std::string times = fmt::format("{0}|{1}|{1}|{2}", job.state, start, end);
    const std::string tres = fmt::format("cpu={},mem={}G{}", job.cpus, job.mem_gib,
                                         job.gpus > 0 ? fmt::format(",gres/gpu={}", job.gpus) : "");
    const double cpu_s = job.has_step ? job.busy_cores * job.elapsed_s : 0;
    const std::string cpu = fmt::format("{}|{}", clock(cpu_s), clock(cpu_s * job.system_share));
    dump += fmt::format("{}|{}|{}|{}|{}|{}|{}|{}|||||{}\n", id, job.user, job.partition, times, clock(job.limit_s),
                        job.nodes, tres, cpu, job.name);
    if (!job.has_step) continue;
    dump += fmt::format("{}.0|||{}||{}|{}|{}|{}|{}|{}|mem={}K,fs/disk={}K{}|step\n", id, times, job.step_nodes, tres,
                        cpu, job.tasks, clock(cpu_s / job.tasks), clock(cpu_s / job.tasks * job.least_task_share),
                        kib(job.peak_gib), kib(job.read_gib),
                        job.gpus > 0 ? fmt::format(",gres/gpuutil={}", job.gpu_peak) : "");
  }
  return dump;
}

}  // namespace effarchive::testing
