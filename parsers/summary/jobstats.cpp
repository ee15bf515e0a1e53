// The report of Princeton's `jobstats`: labelled lines about the job, meters, and then a section for each figure:
//
//   CPU utilization per node (CPU time used/run time)
//       cn01: 00:30:00/01:00:00 (efficiency=50.0%)
//   CPU memory usage per node - used/allocated
//       cn01: 2.0GB/8.0GB (512.0MB/2.0GB per core of 4)
//   GPU utilization per node
//       cn01 (GPU 0): 65.7%
//   GPU memory usage per node - maximum used/total
//       cn01 (GPU 0): 26.5GB/40.0GB (66.2%)

#include "parsers/summary/jobstats.h"

#include <array>
#include <unordered_map>

#include "base/strings.h"
#include "base/values.h"
#include "model/node_usage.h"
#include "model/notes.h"
#include "parsers/slurm/usage_names.h"
#include "parsers/text/lines.h"
#include "parsers/text/named_values.h"

namespace effarchive::summary {
namespace {

// Unknown if the text was cut before its unit.
Number ParseWholeSize(std::string_view text) { return text.ends_with('B') ? ParseSize(text) : Number(); }

// The two halves of `2.0GB/8.0GB (...)`.
std::pair<Number, Number> ReadUsedOfTotal(std::string_view value, Number (*parse)(std::string_view)) {
  value = WithoutRemark(value);
  const Number used = parse(TakeUntil(value, '/'));
  return {used, parse(value.substr(0, value.find_first_of(" ,")))};
}

// The figures of a job's nodes, gathered from the sections in turn.
class JobstatsDetails {
 public:
  explicit JobstatsDetails(Number elapsed_s) : elapsed_s_(elapsed_s) {}

  // Takes any line of the report, and passes over those that are neither a section's title nor a node's. True for a
  // title.
  bool Read(std::string_view line) {
    line = Trim(line);
    const auto* section =
        std::ranges::find_if(kSections, [&](const Section& one) { return line.starts_with(one.title); });
    if (section != kSections.end()) {
      section_ = section;
      return true;
    }
    std::string_view label = TakeUntil(line, ':');
    if (label == "Total used/runtime") total_cpu_ms_ = ReadUsedOfTotal(Trim(line), ParseDurationMs).first;
    if (label == "Total used/allocated") total_peak_bytes_ = ReadUsedOfTotal(line, ParseWholeSize).first;
    const std::string_view host = TakeUntil(label, ' ');
    const bool is_of_gpu = Consume(label, "(GPU ");
    if (section_ == nullptr || line.empty() || !IsUsageName(host) || (!is_of_gpu && !label.empty())) return false;
    (this->*section_->read)(host, TakeUntil(label, ')'), Trim(line));
    return false;
  }

  const std::vector<NodeUsage>& nodes() const { return nodes_; }
  // Printed for several nodes only. They are rounded once, where a sum of the nodes' figures is rounded for each.
  Number total_cpu_ms() const { return total_cpu_ms_; }
  Number total_peak_bytes() const { return total_peak_bytes_; }
  // The sections come in a fixed order, so a report that was cut short lacks the last.
  bool IsWhole(bool has_gpus) const { return section_ != nullptr && section_ >= &kSections[has_gpus ? 3 : 1]; }

 private:
  struct Section {
    std::string_view title;
    void (JobstatsDetails::*read)(std::string_view host, std::string_view gpu, std::string_view value);
  };
  static const std::array<Section, 4> kSections;

  void ReadCpu(std::string_view host, std::string_view /*gpu*/, std::string_view value) {
    const auto [used_ms, held_ms] = ReadUsedOfTotal(value, ParseDurationMs);
    if (!used_ms || !held_ms) return;
    NodeUsage& node = Node(host);
    node.cpu_ms = used_ms;
    node.cpus = (held_ms / kMilli / elapsed_s_).IfPositive();
  }

  void ReadMemory(std::string_view host, std::string_view /*gpu*/, std::string_view value) {
    const auto [used, allocated] = ReadUsedOfTotal(value, ParseWholeSize);
    if (!used || !allocated) return;
    NodeUsage& node = Node(host);
    node.mem_peak_bytes = used;
    node.mem_alloc_bytes = allocated.IfPositive();
  }

  void ReadGpu(std::string_view host, std::string_view index, std::string_view value) {
    if (GpuUsage* gpu = Gpu(host, index)) gpu->eff_milli = ParsePercentMilli(TakeUntil(value, ' '));
  }

  void ReadGpuMemory(std::string_view host, std::string_view index, std::string_view value) {
    if (GpuUsage* gpu = Gpu(host, index)) {
      std::tie(gpu->mem_peak_bytes, gpu->mem_total_bytes) = ReadUsedOfTotal(value, ParseWholeSize);
    }
  }

  NodeUsage& Node(std::string_view host) {
    const auto [place, is_new] = places_.try_emplace(host, nodes_.size());
    if (is_new) nodes_.push_back({.host = std::string(host)});
    return nodes_[place->second];
  }

  GpuUsage* Gpu(std::string_view host, std::string_view index) {
    return IsUsageName(index) ? FindOrAddGpu(Node(host).gpus, index) : nullptr;
  }

  Number elapsed_s_, total_cpu_ms_, total_peak_bytes_;
  const Section* section_ = nullptr;
  std::vector<NodeUsage> nodes_;
  std::unordered_map<std::string_view, std::size_t> places_;
};

const std::array<JobstatsDetails::Section, 4> JobstatsDetails::kSections{{
    {"CPU utilization per node", &JobstatsDetails::ReadCpu},
    {"CPU memory usage per node", &JobstatsDetails::ReadMemory},
    {"GPU utilization per node", &JobstatsDetails::ReadGpu},
    {"GPU memory usage per node", &JobstatsDetails::ReadGpuMemory},
}};

// `CPU utilization  [|||||      10%]`: rounded, but all there is of a report pasted without its details.
void ReadJobstatsMeter(std::string_view line, TextPool& texts, Text& notes) {
  constexpr auto kMeters = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"CPU utilization", note::kCpuEff},
      {"CPU memory usage", note::kMemEff},
      {"GPU utilization", note::kGpuEff},
      {"GPU memory usage", note::kGpuMemEff},
  });
  const std::string_view title = Trim(TakeUntil(line, '['));
  const std::string_view bar = TakeUntil(line, ']');
  for (const auto& [meter, name] : kMeters) {
    if (title != meter || !bar.ends_with('%') || !FindNote(notes, name).empty()) continue;
    notes = WithNote(notes, name, ParsePercentMilli(bar.substr(bar.find_last_of("| ") + 1)), texts);
  }
}

// Adds up the nodes, unless some are missing.
void AddJobstatsNodes(const JobstatsDetails& details, TextPool& texts, Record& record) {
  const std::vector<NodeUsage>& nodes = details.nodes();
  if (std::ssize(nodes) != record.nodes.OrZero() || nodes.empty()) return;
  record.cpu_ms = record.sum_rss_bytes = record.mem_alloc_bytes = 0;
  std::string hosts;
  for (const NodeUsage& node : nodes) {
    record.cpu_ms = record.cpu_ms + node.cpu_ms;
    record.sum_rss_bytes = record.sum_rss_bytes + node.mem_peak_bytes;
    record.mem_alloc_bytes = record.mem_alloc_bytes + node.mem_alloc_bytes;
    hosts.append(hosts.empty() ? "" : ",").append(node.host);
  }
  record.cpu_ms = details.total_cpu_ms().Or(record.cpu_ms);
  record.sum_rss_bytes = details.total_peak_bytes().Or(record.sum_rss_bytes);
  record.node_list = texts.Intern(hosts);
  record.node_usage = EncodeNodeUsage(nodes, texts);
}

}  // namespace

std::size_t AddJobstatsDetails(std::string_view text, TextPool& texts, Record& job) {
  job.gpus = job.gpus.Or(0);
  JobstatsDetails details(job.elapsed_s);
  Text meters;
  std::size_t size = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = Trim(TakeLine(rest));
    if (line == "Notes" || Contains(line, "Job ID") || line.starts_with("QOS/")) break;
    ReadJobstatsMeter(line, texts, meters);
    if (details.Read(line)) size = text.size() - rest.size();
  }
  if (details.IsWhole(job.gpus > 0)) AddJobstatsNodes(details, texts, job);
  if (!job.node_usage) job.notes = meters;
  // The head retypes 4000M as 4GB, so the nodes' sizes come first.
  if (job.mem_alloc_bytes) job.req_mem_bytes = {};
  return size;
}

}  // namespace effarchive::summary
