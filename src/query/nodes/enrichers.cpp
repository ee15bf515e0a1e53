#include "query/nodes/enrichers.h"

#include <algorithm>
#include <cmath>

#include "query/nodes/job_nodes.h"
#include "query/nodes/stays.h"

namespace effarchive {
namespace {

// A mean over nodes or GPUs, each weighted by the time that the job held it.
class HeldMean {
 public:
  void Add(Real value, std::int64_t held_s) {
    if (!value) return;
    sum_ += *value * static_cast<double>(held_s);
    measured_s_ += held_s;
  }
  // In thousandths. Unknown unless half of all that was held has a value.
  Number MilliOf(std::int64_t all_held_s) const {
    if (measured_s_ == 0 || 2 * measured_s_ < all_held_s) return {};
    const double milli = sum_ / static_cast<double>(measured_s_) * kMilli;
    return std::abs(milli) < 1e18 ? Number(std::llround(milli)) : Number();
  }

 private:
  double sum_ = 0;
  std::int64_t measured_s_ = 0;
};

// The nodes that the job had to itself say nothing about it as a whole where they are no more than half.
bool IsMostlyShared(const std::vector<JobNode>& nodes) {
  std::int64_t balance_s = 0;
  for (const JobNode& node : nodes) balance_s += node.IsShared() ? node.held_s : -node.held_s;
  return balance_s >= 0;
}

// One idle node is a fact, but none only where every node was measured.
Number CountIdleNodes(const Job& job, const std::vector<JobNode>& nodes) {
  const auto is_measured = [&](const JobNode& node) { return node.BusyCpus(job).has_value(); };
  const std::int64_t idle = std::ranges::count_if(nodes, &JobNode::is_idle);
  const std::int64_t measured = std::ranges::count_if(nodes, is_measured);
  return idle > 0 || (measured > 0 && measured >= job.nodes.Or(std::ssize(nodes))) ? Number(idle) : Number();
}

void FillNodeFigures(const NodeJoin& join, Job& job) {
  if (!job.node_usage && join.catalogue().size() == 0) return;
  const std::vector<JobNode> nodes = NodesOfJob(job, join);
  job.idle_nodes = CountIdleNodes(job, nodes);
  if (IsMostlyShared(nodes)) return;

  HeldMean load;
  std::int64_t held_s = 0, covered_s = 0;
  for (const JobNode& node : nodes) {
    load.Add(node.MeanOf(node.alone.activity.load), node.held_s);
    held_s += node.held_s;
    covered_s += node.IsShared() ? 0 : node.alone.activity.CoveredSeconds();
  }
  job.avg_node_load_milli = load.MilliOf(held_s);
  job.node_coverage_milli = Number(covered_s).IfPositive() * (100 * kMilli) / held_s;
}

// Asked first, so that a ranking need not find who ran where at a site that does not export its GPUs.
bool HasGpuSeries(const SeriesCatalogue& catalogue, const Job& job) {
  for (const RunShare& run : RunsOf(job)) {
    for (const std::string& host : HostsOf(run)) {
      const std::optional<std::size_t> node = catalogue.Find(host, job.cluster.view());
      if (node && catalogue.HasGpuMetrics(*node)) return true;
    }
  }
  return false;
}

void FillGpuFigures(const NodeJoin& join, Job& job) {
  if (job.gpus.OrZero() == 0 || (job.gpu_eff_milli && job.gpu_mem_eff_milli)) return;
  if (!HasGpuSeries(join.catalogue(), job)) return;
  const std::vector<JobNode> nodes = NodesOfJob(job, join);
  if (IsMostlyShared(nodes)) return;

  HeldMean use, memory;
  for (const JobNode& node : nodes) {
    for (const GpuUsage& gpu : node.Gpus()) {
      use.Add(Divide(gpu.eff_milli, kMilli), node.held_s);
      memory.Add(GpuMemoryEfficiency(gpu), node.held_s);
    }
  }
  job.gpu_eff_milli = job.gpu_eff_milli.Or(use.MilliOf(job.gpu_s.OrZero()));
  job.gpu_mem_eff_milli = job.gpu_mem_eff_milli.Or(memory.MilliOf(job.gpu_s.OrZero()));
}

}  // namespace

void AddNodeEnrichers(const NodeJoin& join, JobSource& source) {
  const auto add = [&](FieldSet provides, void (*fill)(const NodeJoin&, Job&)) {
    source.Add({provides, JobNodeFields(),
                [&join, fill] { return Enricher::Fill([&join, fill](Job& job, TextPool&) { fill(join, job); }); }});
  };
  add({&Job::avg_node_load_milli, &Job::idle_nodes, &Job::node_coverage_milli}, FillNodeFigures);
  // Every ranking asks for gpu_eff, and must not pay for series that are not there.
  if (join.catalogue().size() > 0) add({&Job::gpu_eff_milli, &Job::gpu_mem_eff_milli}, FillGpuFigures);
}

}  // namespace effarchive
