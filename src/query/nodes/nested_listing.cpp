#include "query/nodes/nested_listing.h"

#include <algorithm>
#include <map>

#include "query/nodes/job_nodes.h"

namespace effarchive {
namespace {

// By the name of a job's column.
using NestedFigures = std::map<std::string_view, Cell>;

NestedFigures FiguresOfGpu(const GpuUsage& gpu) {
  return {{"gpu_eff", ToCell(Divide(gpu.eff_milli, kMilli))}, {"gpu_mem_eff", ToCell(GpuMemoryEfficiency(gpu))}};
}

Cell MeanOverGpus(std::span<const GpuUsage> gpus, std::string_view name) {
  double sum = 0, count = 0;
  for (const GpuUsage& gpu : gpus) {
    const Real value = AsReal(FiguresOfGpu(gpu).at(name));
    sum += value.value_or(0);
    count += value ? 1 : 0;
  }
  return count > 0 ? Cell(sum / count) : Cell();
}

NestedFigures FiguresOfNode(const JobNode& node, std::span<const GpuUsage> gpus) {
  return {{"cpus", ToCell(node.usage.cpus)},
          {"cpu_s", ToCell(Divide(node.usage.cpu_ms, 1000))},
          {"cpu_eff", ToCell(node.CpuEfficiency())},
          {"mem_alloc_bytes", ToCell(node.usage.mem_alloc_bytes)},
          {"mem_peak_bytes", ToCell(node.usage.mem_peak_bytes)},
          {"mem_eff", ToCell(node.MemoryEfficiency())},
          {"avg_node_load", ToCell(node.MeanOf(node.alone.activity.load))},
          {"gpu_eff", MeanOverGpus(gpus, "gpu_eff")},
          {"gpu_mem_eff", MeanOverGpus(gpus, "gpu_mem_eff")}};
}

void AddNestedRows(const NodeJoin& join, const Listing& listing, Nesting nesting, const Job& job, Row& cells) {
  // People see a blank, not the mark for unknown, where a column does not apply.
  const Cell blank = nesting == Nesting::kIndented ? Cell("") : Cell();
  const auto add = [&](NestedFigures figures, const std::string& host, const std::string& gpu) {
    const std::string indented = gpu.empty() ? "  " + host : "    GPU " + gpu;
    const bool shows_id = nesting == Nesting::kKeyed || (host.empty() && gpu.empty());
    figures.insert({{"job_id", shows_id ? job.id.ToString() : indented}, {"node", ToCell(host)}, {"gpu", ToCell(gpu)}});
    for (const JobColumn* column : listing.columns)
      cells.push_back(figures.try_emplace(column->heading.name, blank).first->second);
  };
  for (const JobNode& node : NodesOfJob(job, join)) {
    const std::vector<GpuUsage> gpus = node.Gpus();
    NestedFigures figures = FiguresOfNode(node, gpus);
    const auto is_measured = [&](const JobColumn* column) {
      return figures.contains(column->heading.name) && IsKnown(figures.at(column->heading.name));
    };
    if (gpus.empty() && std::ranges::none_of(listing.columns, is_measured)) continue;
    add(std::move(figures), node.usage.host, "");
    for (const GpuUsage& gpu : gpus) add(FiguresOfGpu(gpu), node.usage.host, gpu.index);
  }
}

}  // namespace

bool ListJobsWithNodes(const JobSource& source, const NodeJoin& join, const Filter& filter, Listing listing,
                       Nesting nesting, TableSink& sink) {
  const auto unknown = [](const Job&) { return Cell(); };
  const JobColumn node{{"node", "Node"}, "", {}, unknown}, gpu{{"gpu", "GPU"}, "", {}, unknown};
  std::erase(listing.columns, &FindJobColumn("job_id"));
  if (nesting == Nesting::kKeyed) listing.columns.insert(listing.columns.begin(), {&node, &gpu});
  listing.columns.insert(listing.columns.begin(), &FindJobColumn("job_id"));
  listing.more_fields = JobNodeFields();
  listing.add_rows = [&](const Job& job, Row& cells) { AddNestedRows(join, listing, nesting, job, cells); };
  return ListJobs(source, filter, listing, sink);
}

}  // namespace effarchive
