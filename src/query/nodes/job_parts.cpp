#include "query/nodes/job_parts.h"

#include <cmath>
#include <span>
#include <vector>

#include "model/host_list.h"
#include "model/node_usage.h"

namespace effarchive {
namespace {

// Deals a whole out to the nodes of a run, one after the other: in proportion to their weights where all are known,
// else equally. The parts add up to the whole exactly.
class Dealer {
 public:
  using WeightOf = Number (*)(const NodeUsage& node);

  Dealer(Number whole, std::int64_t nodes, std::span<const NodeUsage> measured, WeightOf weight_of) {
    Number total = 0;
    for (const NodeUsage& node : measured) total = total + weight_of(node);
    weight_of_ = total > 0 ? weight_of : nullptr;
    total_ = total > 0 ? *total : nodes;
    quotient_ = whole / total_;
    remainder_ = whole.OrZero() % total_;
  }

  Number Next(const NodeUsage& node) {
    const std::int64_t weight = weight_of_ ? *weight_of_(node) : 1;
    carried_ += __int128{remainder_} * weight;
    const auto extra = static_cast<std::int64_t>(weight == 1 ? carried_ >= total_ : carried_ / total_);
    carried_ -= __int128{extra} * total_;
    return quotient_ * weight + extra;
  }

 private:
  WeightOf weight_of_;
  Number quotient_;
  std::int64_t total_, remainder_;
  __int128 carried_ = 0;
};

template <Number NodeUsage::*kMember>
Number WeightBy(const NodeUsage& node) {
  return node.*kMember;
}

Number MeanGpuUse(const NodeUsage& node) {
  Number sum = 0;
  for (const GpuUsage& gpu : node.gpus) sum = sum + gpu.eff_milli;
  return sum / std::ssize(node.gpus);
}

// Empty unless jobstats measured all the nodes of the run.
std::vector<NodeUsage> MeasuredNodesOf(const Job& job, const RunShare& run) {
  if (job.runs || !job.node_usage) return {};
  std::vector<NodeUsage> nodes = DecodeNodeUsage(job.node_usage);
  const std::int64_t hosts = CountExpandableHosts(run.node_list);
  if (hosts == 0 ? std::ssize(nodes) < job.nodes : std::ssize(nodes) != hosts) nodes.clear();
  return nodes;
}

void ForEachPartOfRun(const Job& job, const RunShare& run, TextPool& hosts,
                      const std::function<void(const Job&)>& visit) {
  const std::vector<NodeUsage> measured = MeasuredNodesOf(job, run);
  const std::int64_t named = measured.empty() ? CountExpandableHosts(run.node_list) : std::ssize(measured);
  const std::int64_t nodes = std::max<std::int64_t>(named, 1);
  const auto dealer = [&](Number whole, Dealer::WeightOf weight_of) {
    return Dealer(whole, nodes, measured, weight_of);
  };
  Dealer core_s = dealer(run.core_s, WeightBy<&NodeUsage::cpus>),
         gpu_s = dealer(run.gpu_s, [](const NodeUsage&node) { return Number(std::ssize(node.gpus)); }),
         cpu_ms = dealer(run.cpu_ms, WeightBy<&NodeUsage::cpu_ms>),
         held_bytes = dealer(job.mem_alloc_bytes, WeightBy<&NodeUsage::mem_alloc_bytes>),
         peak_bytes = dealer(job.mem_peak_bytes, WeightBy<&NodeUsage::mem_peak_bytes>),
         billing = dealer(job.billing, WeightBy<&NodeUsage::cpus>);

  Job part = job;
  if (job.runs) {
    part.runs = Text();
    part.start = run.start;
    part.end = run.end;
    part.elapsed_s = run.elapsed_s;
    part.limits_of_runs_s = Number();
    part.state = run.state;
    if (job.measured_core_s && !run.cpu_ms)
      part.wasted_parts = part.explained_parts = part.reclaimable_parts = Number();
  }
  const auto visit_node = [&](std::string_view host, const NodeUsage& node) {
    part.node_list = hosts.Intern(host);
    if (nodes == 1 && !job.runs) return visit(part);
    part.core_s = core_s.Next(node);
    part.gpu_s = gpu_s.Next(node);
    part.cpu_ms = cpu_ms.Next(node);
    part.measured_core_s = run.cpu_ms ? part.core_s : Number();
    part.mem_alloc_bytes = held_bytes.Next(node);
    part.mem_peak_bytes = peak_bytes.Next(node);
    part.gpu_eff_milli = MeanGpuUse(node).Or(job.gpu_eff_milli);
    if (job.billing) part.billing = billing.Next(node);
    visit(part);
  };
  const NodeUsage unmeasured;
  for (const NodeUsage& node : measured) visit_node(BareHost(node.host), node);
  if (measured.empty()) ForEachBareHost(run.node_list, [&](std::string_view host) { visit_node(host, unmeasured); });
  if (named == 0) visit_node("", unmeasured);
}

}  // namespace

void ForEachPartOnNode(const Job& job, TextPool& hosts, const std::function<void(const Job& part)>& visit) {
  for (const RunShare& run : RunsOf(job)) {
    if (!job.runs || run.start || run.elapsed_s.OrZero() != 0) ForEachPartOfRun(job, run, hosts, visit);
  }
}

std::string HostListOfParts(const Job& job, const RunShare& run) {
  std::string list;
  for (const NodeUsage& node : MeasuredNodesOf(job, run)) list.append(node.host).push_back(',');
  return list.empty() ? std::string(run.node_list) : list;
}

FieldSet JobPartFields() { return kRunFields | FieldSet(&Job::node_list, &Job::node_usage, &Job::nodes, &Job::submit); }

}  // namespace effarchive
