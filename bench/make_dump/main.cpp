// Writes a synthetic `sacct --parsable2` dump of a busy cluster, and the totals that it must add up to.
//
//   make_dump JOBS SEED truth.csv > dump.csv          the year 2025 in UTC; a million jobs make 0.9 GB
//   make_dump JOBS SEED truth.csv MORE > day.csv      only the MORE jobs of the day after that dump
//
// The totals are summed from the numbers before they are printed, so they owe nothing to any parser.
#include <fmt/format.h>
#include <fmt/os.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <span>
#include <stdexcept>

#include "jobs.h"
#include "rows.h"

namespace make_dump {
namespace {

constexpr std::int64_t kFirstId = 10'000'000;
constexpr std::int64_t kYearStart = 1'735'689'600;
constexpr std::int64_t kDay = 86'400;
constexpr std::int64_t kDaysOfSubmissions = 360;  // The last jobs still end within the year.

// Jobs submitted evenly over a time.
struct Period {
  std::int64_t first_id, jobs, start, seconds;
};

struct Totals {
  std::int64_t jobs = 0, core_s = 0, cpu_ms = 0, gpu_s = 0;
  double allocated_kib_s = 0, peak_kib_s = 0;

  void Add(const Job& job) {
    ++jobs;
    core_s += job.elapsed_s * job.workload->cpus;
    gpu_s += job.elapsed_s * job.workload->gpus;
    cpu_ms += AsPrinted(job.cpu_ms);
    allocated_kib_s += 1024.0 * job.workload->memory_mib * job.elapsed_s;
    peak_kib_s += static_cast<double>(job.peak_kib) * job.elapsed_s;
  }
};

using TotalsByAccount = std::map<std::string, Totals>;

TotalsByAccount PrintPeriod(const Period& period, std::span<const Workload> workloads, Random& random) {
  TotalsByAccount totals;
  PrintHeader();
  for (std::int64_t done = 0; done < period.jobs;) {
    const Workload& workload = workloads[static_cast<std::size_t>(random.Skewed(workloads.size()))];
    const std::int64_t id = period.first_id + done;
    const std::int64_t submit = period.start + period.seconds * done / period.jobs;
    std::int64_t tasks = 1;
    if (workload.is_array) tasks = std::min(2 + static_cast<std::int64_t>(random.Skewed(100)), period.jobs - done);
    for (std::int64_t task = 0; task < tasks; ++task) {
      const Job job = DrawJob(workload, submit, random);
      // The last task of an array keeps the array's own id; the others get later ones.
      const std::int64_t raw_id = task == tasks - 1 ? id : id + 1 + task;
      PrintJob(job, workload.is_array ? fmt::format("{}_{}", id, task) : std::to_string(id), raw_id);
      totals[workload.account].Add(job);
    }
    done += tasks;
  }
  return totals;
}

void WriteTruth(const TotalsByAccount& totals, const char* path) {
  fmt::ostream truth = fmt::output_file(path);
  truth.print("account,jobs,core_hours,cpu_eff,mem_eff,gpu_hours\n");
  for (const auto& [account, sum] : totals) {
    if (sum.core_s == 0) {
      truth.print("{},{},0,,,0\n", account, sum.jobs);
      continue;
    }
    truth.print("{},{},{:.4f},{:.4f},{:.4f},{:.4f}\n", account, sum.jobs, sum.core_s / 3600.0,
                sum.cpu_ms / 10.0 / sum.core_s, 100 * sum.peak_kib_s / sum.allocated_kib_s, sum.gpu_s / 3600.0);
  }
  truth.close();
}

void Run(std::span<char*> arguments) {
  if (arguments.size() != 3 && arguments.size() != 4) {
    throw std::runtime_error("usage: make_dump JOBS SEED truth.csv [MORE] > dump.csv");
  }
  const std::int64_t jobs = std::stoll(arguments[0]);
  Random random(std::stoull(arguments[1]));
  std::vector<Workload> workloads(std::clamp<std::int64_t>(jobs / 40, 20, 12'000));
  for (Workload& workload : workloads) workload = DrawWorkload(random);

  Period period{kFirstId, jobs, kYearStart, kDaysOfSubmissions * kDay};
  if (arguments.size() == 4) period = {kFirstId + jobs, std::stoll(arguments[3]), kYearStart + period.seconds, kDay};
  WriteTruth(PrintPeriod(period, workloads, random), arguments[2]);
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write the dump");
}

}  // namespace
}  // namespace make_dump

int main(int argc, char** argv) {
  try {
    make_dump::Run({argv + 1, argv + argc});
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 2;
  }
}
