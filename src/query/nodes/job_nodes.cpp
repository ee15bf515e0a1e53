#include "query/nodes/job_nodes.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/host_list.h"
#include "query/nodes/stays.h"

namespace effarchive {
namespace {

// A node works from half a CPU. Beside one that does, another is idle up to a twentieth of it, or up to the quarter
// of a CPU that the system itself may take.
constexpr double kWorkingCpus = 0.5, kIdleShare = 0.05, kSystemCpus = 0.25;
constexpr std::int64_t kWorkingGpuMilli = 10 * kMilli;
constexpr double kFullyUsedPercent = 50;

Number Rounded(Real value, double scale) {
  return value && std::abs(*value * scale) < 1e18 ? Number(std::llround(*value * scale)) : Number();
}

void MarkIdleNodes(const Job& job, std::vector<JobNode>& nodes) {
  double busiest = 0;
  for (const JobNode& node : nodes) busiest = std::max(busiest, node.BusyCpus(job).value_or(0));
  if (busiest < kWorkingCpus) return;
  for (JobNode& node : nodes) {
    const Real busy = node.BusyCpus(job);
    if (!busy || *busy > std::max(kIdleShare * busiest, kSystemCpus)) continue;
    const auto works = [](const GpuUsage& gpu) { return gpu.eff_milli >= kWorkingGpuMilli; };
    node.is_idle = node.CpuEfficiency() < kFullyUsedPercent && std::ranges::none_of(node.Gpus(), works);
  }
}

}  // namespace

Real JobNode::CpuEfficiency() const {
  const Real measured = Percent(usage.cpu_ms, usage.cpus * usage_s * 1000);
  return measured ? measured : Divide(usage.cpu_eff_milli, kMilli);
}

Real JobNode::MemoryEfficiency() const {
  const Real measured = Percent(usage.mem_peak_bytes, usage.mem_alloc_bytes);
  return measured ? measured : Divide(usage.mem_eff_milli, kMilli);
}

Real JobNode::BusyCpus(const Job& job) const {
  if (usage.cpu_ms && usage_s > 0) return Divide(usage.cpu_ms, 1000 * static_cast<double>(*usage_s));
  const Real held_cpus = Divide(usage.cpus.Or(job.cpus / job.nodes), 1);
  if (const Real percent = CpuEfficiency(); percent && held_cpus) return *percent / 100 * *held_cpus;

  // The jobs before and after would make an idle node look busy through the rows at the run's ends.
  const auto within = [&](const SampleSum& measure) {
    return MeanOf(measure) ? measure.MeanOfWholeRows() : std::nullopt;
  };
  const Real percent = within(alone.activity.busy), size = alone.activity.cpus.Mean();
  if (percent && size) return *percent / 100 * *size;
  if (const Real load = within(alone.activity.load)) return load;
  return percent && held_cpus ? Real(*percent / 100 * *held_cpus) : std::nullopt;
}

std::vector<GpuUsage> JobNode::Gpus() const {
  const auto is_measured = [](const GpuUsage& gpu) { return gpu.eff_milli || gpu.mem_peak_bytes || gpu.mem_eff_milli; };
  if (std::ranges::any_of(usage.gpus, is_measured)) return usage.gpus;
  std::vector<GpuUsage> gpus;
  for (std::size_t number = 0; number < alone.activity.gpus.size(); ++number) {
    const GpuActivity& activity = alone.activity.gpus[number];
    GpuUsage gpu = UsageOfGpu(number, activity);
    const bool is_own =
        usage.gpus.empty() ? holds_all_gpus : std::ranges::count(usage.gpus, gpu.index, &GpuUsage::index) > 0;
    if (!is_own) continue;
    if (!MeanOf(activity.use)) gpu.eff_milli = Number();
    if (!MeanOf(activity.used_mib)) gpu.mem_peak_bytes = Number();
    if (gpu.eff_milli || gpu.mem_peak_bytes) gpus.push_back(std::move(gpu));
  }
  return gpus.empty() ? usage.gpus : gpus;
}

Real GpuMemoryEfficiency(const GpuUsage& gpu) {
  const Real measured = Percent(gpu.mem_peak_bytes, gpu.mem_total_bytes);
  return measured ? measured : Divide(gpu.mem_eff_milli, kMilli);
}

GpuUsage UsageOfGpu(std::size_t number, const GpuActivity& activity) {
  return {std::to_string(number), Rounded(activity.use.Mean(), kMilli), Rounded(activity.used_mib.Peak(), kMiB),
          Rounded(activity.size_mib.Peak(), kMiB)};
}

std::vector<JobNode> NodesOfJob(const Job& job, const NodeJoin& join) {
  std::vector<JobNode> nodes;
  std::map<std::string, std::size_t> positions;
  const auto node_named = [&](const std::string& host) -> JobNode& {
    const auto [entry, is_new] = positions.try_emplace(host, nodes.size());
    if (is_new) nodes.push_back({.usage = {.host = host}, .series = join.catalogue().Find(host, job.cluster.view())});
    return nodes[entry->second];
  };

  Number last_run_s;
  for (const RunShare& run : RunsOf(job)) {
    last_run_s = run.elapsed_s.IfPositive().Or(last_run_s);
    const Window stay = StayOf(run);
    for (const std::string& host : HostsOf(run)) {
      JobNode& node = node_named(host);
      if (stay.Seconds() == 0) continue;
      node.stays.push_back(stay);
      node.held_s += stay.Seconds();
      if (node.series) join.AddStay(*node.series, stay, node.alone);
    }
  }
  const Number node_count = job.nodes.Or(std::ssize(nodes));
  for (JobNode& node : nodes) node.holds_all_gpus = job.gpus >= node_count * std::ssize(node.alone.activity.gpus);

  for (NodeUsage& usage : DecodeNodeUsage(job.node_usage)) {
    usage.host = BareHost(usage.host);
    JobNode& node = node_named(usage.host);
    node.usage = std::move(usage);
    node.usage_s = last_run_s;
  }
  MarkIdleNodes(job, nodes);
  return nodes;
}

FieldSet JobNodeFields() {
  return kRunFields | FieldSet(&Job::node_list, &Job::node_usage, &Job::cluster, &Job::nodes, &Job::cpus, &Job::gpus);
}

}  // namespace effarchive
