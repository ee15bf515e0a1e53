#include "analysis/pages/node_sections.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/pages/node_plots.h"
#include "model/columns.h"
#include "query/nodes/job_nodes.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

std::vector<Heading> NodeTableHeadings() {
  using enum Unit;
  return {{"node", "Node"},
          {"cpus", "CPUs", kCount, Ideal::kNone, 3},
          {"cpu_eff", "CPU eff", kPercent, Ideal::kHigh},
          {"mem_peak_bytes", "Peak memory", kBytes, Ideal::kNone, 4},
          {"mem_eff", "Mem eff", kPercent, Ideal::kHeadroom},
          {"load", "Load", kNumber},
          {"cpu_busy", "Busy", kPercent},
          {"cpu_user", "User", kPercent, Ideal::kNone, 7},
          {"cpu_system", "System", kPercent, Ideal::kNone, 6},
          {"cpu_iowait", "I/O wait", kPercent, Ideal::kNone, 5},
          {"mem_used_bytes", "Mean memory", kBytes, Ideal::kNone, 2},
          {"coverage", "Sampled", kPercent, Ideal::kNone, 1},
          {"note", "Note"}};
}

std::vector<Heading> GpuTableHeadings() {
  return {{"node", "Node"},
          {"gpu", "GPU"},
          FindJobColumn("gpu_eff").heading,
          {"mem_peak_bytes", "Peak memory", Unit::kBytes},
          {"mem_total_bytes", "Size", Unit::kBytes, Ideal::kNone, 1},
          FindJobColumn("gpu_mem_eff").heading,
          {"note", "Note"}};
}

// Each source fills other columns. The last, for notes, is blank rather than unknown where a row needs none.
void TidyNodeTable(Table& table) {
  std::vector<std::string_view> known;
  for (std::size_t i = 0; i < table.headings.size(); ++i) {
    const auto has_value = [i](const Row& row) { return IsKnown(row[i]); };
    if (std::ranges::any_of(table.rows, has_value)) known.emplace_back(table.headings[i].name);
  }
  for (Row& row : table.rows) {
    if (!IsKnown(row.back())) row.back() = std::string();
  }
  SelectColumns(table, known);
}

class NodeTables {
 public:
  explicit NodeTables(const Job& job) : job_(job) {}

  void Add(const JobNode& node, const NodeMetrics& metrics) {
    // A shared node is shown over the whole run, since its figures are the node's anyway.
    const std::span<const Window> spans = node.IsShared() ? node.stays : node.alone.spans;
    const Activity activity = metrics.ActivityOver(spans);
    const auto mean = [&](const SampleSum& measure) {
      return measure.SpeaksFor(node.held_s) ? ToCell(measure.Mean()) : Cell();
    };
    const Real coverage = Percent(Number(activity.CoveredSeconds()).IfPositive(), node.held_s);
    nodes_.rows.push_back({node.usage.host, ToCell(node.usage.cpus), ToCell(node.CpuEfficiency()),
                           ToCell(node.usage.mem_peak_bytes), ToCell(node.MemoryEfficiency()), mean(activity.load),
                           mean(activity.busy), mean(metrics.Over("cpu_user", spans)),
                           mean(metrics.Over("cpu_system", spans)), mean(metrics.Over("cpu_wio", spans)),
                           mean(metrics.MemoryUsedOver(spans)), ToCell(coverage), NoteOn(node, activity)});

    busy_core_s_ += node.BusyCpus(job_).value_or(0) * static_cast<double>(node.held_s);
    is_all_sampled_ &= node.BusyCpus(job_) && !node.usage.cpu_ms;

    const std::vector<GpuUsage> own = node.Gpus();
    for (const GpuUsage& gpu : own) AddGpu(node, gpu, "");
    for (std::size_t number = 0; own.empty() && job_.gpus > 0 && number < activity.gpus.size(); ++number) {
      if (!activity.gpus[number].use.SpeaksFor(node.held_s)) continue;
      AddGpu(node, UsageOfGpu(number, activity.gpus[number]), node.IsShared() ? "shared" : "may not be the job's");
    }
  }

  void AddTo(Document& page) {
    TidyNodeTable(nodes_);
    TidyNodeTable(gpus_);
    if (nodes_.headings.size() > 1) {
      Blocks& blocks = page.sections.emplace_back(Section{"nodes", "Nodes"}).blocks;
      if (Facts summary = Summary(); !summary.facts.empty()) blocks.emplace_back(std::move(summary));
      blocks.emplace_back(std::move(nodes_));
      if (const std::string unseen = DescribeUnseenWork(); !unseen.empty()) blocks.emplace_back(Warning(unseen));
      for (const auto& [note, meaning] : meanings_) blocks.emplace_back(Note(fmt::format("{}: {}", note, meaning)));
    }
    if (!gpus_.rows.empty()) page.sections.push_back({"gpus", "GPUs", {std::move(gpus_)}});
  }

 private:
  void AddGpu(const JobNode& node, const GpuUsage& gpu, std::string_view note) {
    gpus_.rows.push_back({node.usage.host, gpu.index, ToCell(Divide(gpu.eff_milli, kMilli)), ToCell(gpu.mem_peak_bytes),
                          ToCell(gpu.mem_total_bytes), ToCell(GpuMemoryEfficiency(gpu)), ToCell(note)});
  }

  Cell NoteOn(const JobNode& node, const Activity& activity) {
    std::vector<std::string_view> notes;
    const auto note = [&](bool applies, std::string_view name, std::string_view meaning) {
      if (!applies) return;
      notes.push_back(name);
      meanings_[name] = meaning;
    };
    const bool is_sampled = activity.CoveredSeconds() > 0, is_own = is_sampled && !node.IsShared();
    const Real held_cpus = Divide(node.usage.cpus.Or(job_.cpus / job_.nodes), 1);
    note(node.is_idle, "idle", "it did next to nothing while another node worked.");
    note(is_sampled && node.IsShared(), "shared",
         "other jobs ran there too, so load, CPU use and mean memory are the node's, not the job's.");
    note(is_own && node.alone.shared_s > 0, "partly shared", "the time when other jobs ran there is left out.");
    note(is_own && held_cpus && held_cpus < activity.cpus.Mean(), "part held",
         "the job held only some of the CPUs, but load, CPU use and mean memory are the whole node's.");
    note(is_own && !node.MeanOf(activity.load) && !node.MeanOf(activity.busy) && node.Gpus().empty(), "few samples",
         "fewer than three, or for less than half of the run.");
    return ToCell(std::string_view(fmt::to_string(fmt::join(notes, ", "))));
  }

  std::string DescribeUnseenWork() const {
    const Real counted_s = Divide(job_.cpu_ms, 1000);
    if (job_.nodes < 2 || !is_all_sampled_ || !counted_s || job_.core_s.OrZero() == 0) return {};
    const double busy_percent = 100 * busy_core_s_ / static_cast<double>(*job_.core_s);
    if (busy_core_s_ < 1.5 * *counted_s || busy_percent < 25) return {};
    return fmt::format(
        "The nodes kept about {:.0f}% of the job's CPUs busy, far more than its CPU time shows. Work that is started "
        "over ssh goes uncounted, so its CPU efficiency is likely too low.",
        std::min(busy_percent, 100.0));
  }

  Facts Summary() const {
    Facts summary;
    for (const std::string_view name : {"avg_node_load", "idle_nodes", "node_coverage"}) {
      const JobColumn& column = FindJobColumn(name);
      const Cell value = column.read(job_);
      if (IsKnown(value) && (name != "idle_nodes" || job_.nodes > 1)) summary.facts.push_back({column.heading, value});
    }
    return summary;
  }

  const Job& job_;
  Table nodes_{.headings = NodeTableHeadings(), .name = "nodes"};
  Table gpus_{.headings = GpuTableHeadings()};
  std::map<std::string_view, std::string_view> meanings_;
  double busy_core_s_ = 0;
  bool is_all_sampled_ = true;
};

}  // namespace

void AddNodeSections(const Job& job, const NodeJoin& join, Plots plots, Zone zone, Document& page) {
  const Window span = SpanOf(job).value_or(Window{0, 0});
  const auto is_main = +[](std::string_view metric) { return IsActivityMetric(metric) || IsMemoryMetric(metric); };
  const auto is_any = +[](std::string_view) { return true; };
  NodeTables tables(job);
  NodePlots lines(span, plots == Plots::kEveryMetric);
  for (const JobNode& node : NodesOfJob(job, join)) {
    NodeMetrics metrics;
    if (node.series)
      metrics = join.catalogue().Load(*node.series, span, plots == Plots::kEveryMetric ? is_any : is_main);
    tables.Add(node, metrics);
    if (plots == Plots::kNone || metrics.timelines.empty()) continue;
    lines.Add(node.usage.host + (node.IsShared() ? " (shared)" : ""), metrics, node.stays);
  }
  tables.AddTo(page);

  Section over_time{"over_time", "Over time"};
  for (Chart& chart : lines.Charts(std::move(zone))) over_time.blocks.emplace_back(std::move(chart));
  if (!over_time.blocks.empty()) page.sections.push_back(std::move(over_time));
}

}  // namespace effarchive
