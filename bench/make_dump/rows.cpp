#include "rows.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string_view>

namespace make_dump {
namespace {

using std::to_string;

void PrintRow(std::initializer_list<std::string_view> cells) {
  fmt::print("{}\n", fmt::join(cells.begin(), cells.end(), "|"));
}

std::string Stamp(std::int64_t epoch) { return fmt::format("{:%FT%T}", fmt::gmtime(epoch)); }

std::string Duration(std::int64_t seconds) {
  const std::string clock = fmt::format("{:02}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
  return seconds >= 86400 ? fmt::format("{}-{}", seconds / 86400, clock) : clock;
}

std::string CpuTime(std::int64_t ms) {
  if (ms == 0 || ms >= 3'600'000) return Duration(ms / 1000);
  return fmt::format("{:02}:{:02}.{:03}", ms / 60'000, ms / 1000 % 60, ms % 1000);
}

std::string Size(std::int64_t mib) {
  return mib % 1024 == 0 ? fmt::format("{}G", mib / 1024) : fmt::format("{}M", mib);
}

std::string Hosts(const Job& job, int nodes) {
  if (job.workload->gpus > 0) return fmt::format("gpu{:03}", job.first_node % 64);
  if (nodes == 1) return fmt::format("cn{:04}", job.first_node);
  return fmt::format("cn[{:04}-{:04}]", job.first_node, job.first_node + nodes - 1);
}

std::string Billing(const Workload& workload) { return fmt::format("billing={},", workload.cpus + 16 * workload.gpus); }

std::string Tres(const Workload& workload, int nodes) {
  const std::string gres = workload.gpus > 0 ? fmt::format("gres/gpu:a100={0},gres/gpu={0},", workload.gpus) : "";
  return fmt::format("cpu={},{}mem={},node={}", workload.cpus / workload.nodes * nodes, gres,
                     Size(workload.memory_mib / workload.nodes * nodes), nodes);
}

std::string Usage(const Workload& workload, const Step& step) {
  std::string gpu;
  if (workload.gpus > 0 && step.suffix == "batch") {
    gpu = fmt::format("gres/gpumem={}M,gres/gpuutil={},", step.gpu_memory_mib, step.gpu_util);
  }
  const std::int64_t kib = step.tasks * step.task_rss_kib;
  return fmt::format("cpu={},energy=0,fs/disk={},{}mem={}K,pages={},vmem={}K", Duration(step.cpu_ms / 1000),
                     step.bytes_read, gpu, kib, step.pages, kib + kib / 3);
}

std::string_view StateOf(const Job& job, const Step& step) {
  if (step.suffix == "extern") return "COMPLETED";
  if (job.state == "TIMEOUT" || job.state.starts_with("CANCELLED")) return "CANCELLED";
  return job.state;
}

// The rows below are laid out by hand, in the header's lines.
// clang-format off
void PrintAllocation(const Job& job, const std::string& shown_id, const std::string& raw_id) {
  const Workload& workload = *job.workload;
  const bool ran = job.start.has_value();
  const std::string submit = Stamp(job.submit);
  PrintRow({shown_id, raw_id, "atlas", workload.user, workload.group, workload.account, workload.partition, workload.qos,
            job.state, job.exit_code,
            submit, submit, ran ? Stamp(*job.start) : "None", Stamp(ran ? *job.start + job.elapsed_s : job.submit + 60),
            Duration(job.elapsed_s), Duration(workload.limit_s),
            to_string(ran ? workload.nodes : 1), to_string(ran ? workload.cpus : 0), "",
            Size(workload.memory_mib), ran ? Billing(workload) + Tres(workload, workload.nodes) : "",
            CpuTime(job.cpu_ms), CpuTime(job.cpu_ms - job.cpu_ms / 25), CpuTime(job.cpu_ms / 25),
            "", "", "", "",
            "", ran ? Hosts(job, workload.nodes) : "None assigned", job.name});
}

void PrintStep(const Job& job, const Step& step, const std::string& shown_id, const std::string& raw_id) {
  const Workload& workload = *job.workload;
  const bool is_extern = step.suffix == "extern";
  const std::string start = Stamp(step.start);
  const std::string rss = step.task_rss_kib > 0 ? fmt::format("{}K", step.task_rss_kib) : "0";
  PrintRow({shown_id + "." + step.suffix, raw_id + "." + step.suffix, "atlas", "", "", workload.account, "", "",
            StateOf(job, step), is_extern ? "0:0" : job.exit_code,
            start, start, start, Stamp(step.start + step.elapsed_s),
            Duration(step.elapsed_s), "",
            to_string(step.nodes), to_string(step.cpus), to_string(step.tasks),
            "", (is_extern ? Billing(workload) : "") + Tres(workload, step.nodes),
            CpuTime(step.cpu_ms), CpuTime(step.cpu_ms - step.cpu_ms / 25), CpuTime(step.cpu_ms / 25),
            rss, rss, fmt::format("{:.2f}M", step.bytes_read / 0x1p20), fmt::format("{:.2f}M", step.bytes_read / 9e6),
            Usage(workload, step), Hosts(job, step.nodes), is_extern || step.suffix == "batch" ? step.suffix : "solver"});
}

}  // namespace

void PrintHeader() {
  PrintRow({"JobID", "JobIDRaw", "Cluster", "User", "Group", "Account", "Partition", "QOS",
            "State", "ExitCode",
            "Submit", "Eligible", "Start", "End",
            "Elapsed", "Timelimit",
            "NNodes", "AllocCPUS", "NTasks",
            "ReqMem", "AllocTRES",
            "TotalCPU", "UserCPU", "SystemCPU",
            "MaxRSS", "AveRSS", "MaxDiskRead", "MaxDiskWrite",
            "TRESUsageInTot", "NodeList", "JobName"});
}
// clang-format on

void PrintJob(const Job& job, const std::string& shown_id, std::int64_t raw_id) {
  PrintAllocation(job, shown_id, to_string(raw_id));
  for (const Step& step : job.steps) PrintStep(job, step, shown_id, to_string(raw_id));
}

}  // namespace make_dump
