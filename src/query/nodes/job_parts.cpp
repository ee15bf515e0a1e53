#include "query/nodes/job_parts.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "model/host_list.h"
#include "model/node_usage.h"
#include "query/nodes/stays.h"

namespace effarchive {
namespace {

// In proportion to the weights where all are known, else equally. The parts add up to the whole exactly.
std::vector<Number> Apportion(Number whole, std::span<const NodeUsage> nodes, const auto& weight_of) {
  std::vector<Number> parts(nodes.size());
  if (!whole) return parts;
  Number total = 0;
  for (const NodeUsage& node : nodes) total = total + std::invoke(weight_of, node);
  const bool is_weighted = total > 0;
  __int128 weight_so_far = 0;
  std::int64_t given = 0;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    weight_so_far += is_weighted ? *std::invoke(weight_of, nodes[i]) : 1;
    const auto due = static_cast<std::int64_t>(*whole * weight_so_far / (is_weighted ? *total : std::ssize(nodes)));
    parts[i] = due - given;
    given = due;
  }
  return parts;
}

Number MeanGpuUse(const NodeUsage& node) {
  Number sum = 0;
  for (const GpuUsage& gpu : node.gpus) sum = sum + gpu.eff_milli;
  return sum / std::ssize(node.gpus);
}

std::vector<NodeUsage> NodesOfRun(const Job& job, const RunShare& run) {
  std::vector<std::string> hosts = HostsOf(run);
  std::vector<NodeUsage> nodes = DecodeNodeUsage(job.runs ? Text() : job.node_usage);
  for (NodeUsage& node : nodes) node.host = BareHost(node.host);
  if (!nodes.empty() && (hosts.empty() ? Number(std::ssize(nodes)) >= job.nodes : nodes.size() == hosts.size()))
    return nodes;
  nodes.assign(std::max<std::size_t>(hosts.size(), 1), NodeUsage());
  for (std::size_t i = 0; i < hosts.size(); ++i) nodes[i].host = std::move(hosts[i]);
  return nodes;
}

}  // namespace

void ForEachPartOnNode(const Job& job, TextPool& hosts, const std::function<void(const Job& part)>& visit) {
  Job part = job;
  for (const RunShare& run : RunsOf(job)) {
    if (job.runs && !run.start && run.elapsed_s.OrZero() == 0) continue;
    const std::vector<NodeUsage> nodes = NodesOfRun(job, run);
    if (nodes.size() == 1 && !job.runs) {
      part.node_list = hosts.Intern(nodes.front().host);
      return visit(part);
    }

    const auto count_gpus = [](const NodeUsage& node) { return Number(std::ssize(node.gpus)); };
    const std::vector<Number> core_s = Apportion(run.core_s, nodes, &NodeUsage::cpus);
    const std::vector<Number> gpu_s = Apportion(run.gpu_s, nodes, count_gpus);
    const std::vector<Number> cpu_ms = Apportion(run.cpu_ms, nodes, &NodeUsage::cpu_ms);
    const std::vector<Number> held_bytes = Apportion(job.mem_alloc_bytes, nodes, &NodeUsage::mem_alloc_bytes);
    const std::vector<Number> peak_bytes = Apportion(job.mem_peak_bytes, nodes, &NodeUsage::mem_peak_bytes);
    const std::vector<Number> billing = Apportion(job.billing, nodes, &NodeUsage::cpus);
    const Real of_job = job.runs ? Percent(run.cpu_ms ? run.core_s : 0, job.measured_core_s) : 100;
    const Number reclaimable_in_run =
        job.reclaimable_core_s * std::llround(of_job.value_or(0) * kMilli) / (100 * kMilli);
    const std::vector<Number> reclaimable_s = Apportion(reclaimable_in_run, nodes, &NodeUsage::cpus);
    if (job.runs) {
      part.runs = Text();
      part.start = run.start;
      part.end = run.end;
      part.elapsed_s = run.elapsed_s;
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      part.core_s = core_s[i];
      part.gpu_s = gpu_s[i];
      part.cpu_ms = cpu_ms[i];
      part.measured_core_s = run.cpu_ms ? core_s[i] : Number();
      part.mem_alloc_bytes = held_bytes[i];
      part.mem_peak_bytes = peak_bytes[i];
      part.gpu_eff_milli = MeanGpuUse(nodes[i]).Or(job.gpu_eff_milli);
      part.billing = billing[i];
      part.reclaimable_core_s = reclaimable_s[i];
      part.node_list = hosts.Intern(nodes[i].host);
      visit(part);
    }
  }
}

FieldSet JobPartFields() { return kRunFields | FieldSet(&Job::node_list, &Job::node_usage, &Job::nodes, &Job::submit); }

}  // namespace effarchive
