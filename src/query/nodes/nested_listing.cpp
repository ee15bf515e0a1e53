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

class NestedRows {
 public:
  // The columns are those after the job's id.
  NestedRows(std::span<const JobColumn* const> columns, Nesting nesting, Zone zone, TableSink& sink)
      : columns_(columns), nesting_(nesting), zone_(std::move(zone)), sink_(sink) {
    std::vector<Heading> headings{FindJobColumn("job_id").heading};
    if (nesting == Nesting::kKeyed) headings.insert(headings.end(), {{"node", "Node"}, {"gpu", "GPU"}});
    for (const JobColumn* column : columns) headings.push_back(column->heading);
    sink.Begin("", headings);
  }

  void Add(const Job& job, const NodeJoin& join) {
    Row row = Label(job, "", "");
    for (const JobColumn* column : columns_) row.push_back(ReadCell(*column, job, zone_));
    sink_.Add(row);
    for (const JobNode& node : NodesOfJob(job, join)) {
      const std::vector<GpuUsage> gpus = node.Gpus();
      const Row figures = CellsOf(FiguresOfNode(node, gpus));
      if (gpus.empty() && std::ranges::none_of(figures, IsFigure)) continue;
      AddNested(Label(job, node.usage.host, ""), figures);
      for (const GpuUsage& gpu : gpus) AddNested(Label(job, node.usage.host, gpu.index), CellsOf(FiguresOfGpu(gpu)));
    }
  }

 private:
  static bool IsFigure(const Cell& cell) { return AsReal(cell).has_value(); }

  Row Label(const Job& job, std::string_view host, std::string_view gpu) const {
    if (nesting_ == Nesting::kKeyed) return {job.id.ToString(), ToCell(host), ToCell(gpu)};
    if (!gpu.empty()) return {std::string("    GPU ").append(gpu)};
    return {host.empty() ? job.id.ToString() : std::string("  ").append(host)};
  }

  // People see a blank, not the mark for unknown, where a column does not apply.
  Row CellsOf(const NestedFigures& figures) const {
    Row cells;
    for (const JobColumn* column : columns_) {
      const auto found = figures.find(column->heading.name);
      const Cell blank = nesting_ == Nesting::kIndented ? Cell(std::string()) : Cell();
      cells.push_back(found == figures.end() ? blank : found->second);
    }
    return cells;
  }

  void AddNested(Row row, const Row& cells) {
    row.insert(row.end(), cells.begin(), cells.end());
    sink_.Add(row);
  }

  std::span<const JobColumn* const> columns_;
  Nesting nesting_;
  Zone zone_;
  TableSink& sink_;
};

void SortListedJobs(const SortOrder& order, std::vector<Job>& jobs) {
  const JobColumn& column = FindJobColumn(order.column);
  const bool descends = order.Descends(column.heading.unit);
  if (column.heading.name == "job_id") {
    if (descends) std::ranges::reverse(jobs);
    return;
  }
  std::ranges::stable_sort(
      jobs, [&](const Job& a, const Job& b) { return ComesBefore(column.read(a), column.read(b), descends); });
}

}  // namespace

std::int64_t ListJobsWithNodes(const JobSource& source, const NodeJoin& join, const Filter& filter, Listing listing,
                               Nesting nesting, TableSink& sink) {
  std::erase(listing.columns, &FindJobColumn("job_id"));
  FieldSet fields = JobNodeFields() | &Job::id;
  for (const JobColumn* column : listing.columns) fields |= column->needs;
  if (listing.order) fields |= FindJobColumn(listing.order->column).needs;

  NestedRows rows(listing.columns, nesting, source.zone(), sink);
  std::size_t selected = 0;
  const auto take = [&](const JobList& list) {
    for (const Job& job : list.jobs) {
      if (selected++ < listing.top) rows.Add(job, join);
    }
  };
  if (listing.order) {
    JobList all;
    CollectJobs(source, filter, fields, all);
    SortListedJobs(*listing.order, all.jobs);
    take(all);
  } else {
    CollectJobsBySegment(source, filter, fields, take);
  }
  sink.End({});
  return static_cast<std::int64_t>(selected);
}

}  // namespace effarchive
