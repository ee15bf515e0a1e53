#include "analysis/pages/node_plots.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace effarchive {
namespace {

constexpr std::int64_t kMostPlotPoints = 180;
// More cannot be told apart by their colours.
constexpr std::size_t kMostPlotLines = 8;

Real Times(Real value, double factor) { return value ? Real(*value * factor) : std::nullopt; }

bool GetsOwnPlot(std::string_view metric) {
  return metric == "cpu_system" || metric == "cpu_wio" || !(IsActivityMetric(metric) || IsMemoryMetric(metric));
}

}  // namespace

NodePlots::NodePlots(Window span, bool has_every_metric) : has_every_metric_(has_every_metric) {
  const std::int64_t count = std::min(span.Seconds(), kMostPlotPoints);
  const auto edge = [&](std::int64_t i) { return span.since + span.Seconds() * i / count; };
  for (std::int64_t i = 0; i < count; ++i) slices_.push_back({edge(i), edge(i + 1)});
}

void NodePlots::Add(const std::string& label, const NodeMetrics& metrics, std::span<const Window> stays) {
  std::vector<Window> inner(stays.begin(), stays.end());
  for (const char* metric : {"load_one", "cpu_user", "cpu_idle"}) {
    const auto found = metrics.timelines.find(metric);
    for (std::size_t i = 0; found != metrics.timelines.end() && i < inner.size(); ++i)
      inner[i] = found->second.WholeSamplesOf(inner[i]);
  }
  for (std::size_t slice = 0; slice < slices_.size(); ++slice) {
    std::vector<Window> held(inner.begin(), inner.end());
    for (Window& stay : held) stay = stay.Within(slices_[slice]);
    AddSlice(label, metrics, slice, held);
  }
}

void NodePlots::AddSlice(const std::string& label, const NodeMetrics& metrics, std::size_t slice,
                         std::span<const Window> held) {
  const Activity activity = metrics.ActivityOver(held);
  Set(cpu_, label, slice, activity.busy.Mean());
  Set(load_, label, slice, activity.load.Mean());
  load_.ceiling = std::max(load_.ceiling, activity.cpus.Peak());
  Set(memory_, label, slice, metrics.MemoryUsedOver(held).Mean());
  memory_.ceiling = std::max(memory_.ceiling, Times(metrics.Over("mem_total", held).Peak(), kKiB));
  for (std::size_t number = 0; number < activity.gpus.size(); ++number) {
    const GpuActivity& gpu = activity.gpus[number];
    const std::string gpu_label = fmt::format("{} GPU {}", label, number);
    Set(gpu_, gpu_label, slice, gpu.use.Mean());
    Set(gpu_memory_, gpu_label, slice, Times(gpu.used_mib.Mean(), kMiB));
    gpu_memory_.ceiling = std::max(gpu_memory_.ceiling, Times(gpu.size_mib.Peak(), kMiB));
  }
  for (const auto& [metric, timeline] : metrics.timelines) {
    if (!has_every_metric_ || !GetsOwnPlot(metric)) continue;
    Plot& plot = others_.try_emplace(metric, Plot{{metric, metric, Unit::kNumber}}).first->second;
    Set(plot, label, slice, metrics.Over(metric, held).Mean());
  }
}

void NodePlots::Set(Plot& plot, const std::string& label, std::size_t slice, Real value) {
  if (!value) return;
  // Nodes come one after another, so the line is among the last.
  const auto found = std::ranges::find(plot.lines.rbegin(), plot.lines.rend(), label, &Line::label);
  Line& line =
      found != plot.lines.rend() ? *found : plot.lines.emplace_back(Line{label, std::vector<Real>(slices_.size())});
  line.points[slice] = value;
}

std::vector<NodePlots::Line> NodePlots::Envelope(const std::vector<Line>& lines) {
  Line highest{fmt::format("highest of {}", lines.size())}, mean{"mean"}, lowest{"lowest"};
  for (std::size_t slice = 0; slice < lines.front().points.size(); ++slice) {
    std::vector<double> values;
    for (const Line& line : lines) {
      if (const Real point = line.points[slice]) values.push_back(*point);
    }
    const double sum = std::reduce(values.begin(), values.end());
    highest.points.push_back(values.empty() ? Real() : std::ranges::max(values));
    mean.points.push_back(values.empty() ? Real() : sum / static_cast<double>(values.size()));
    lowest.points.push_back(values.empty() ? Real() : std::ranges::min(values));
  }
  return {highest, mean, lowest};
}

std::vector<Chart> NodePlots::Charts(Zone zone) const {
  std::vector<const Plot*> plots{&cpu_, &load_, &memory_, &gpu_, &gpu_memory_};
  for (const auto& [metric, plot] : others_) plots.push_back(&plot);
  std::vector<Chart> charts;
  for (const Plot* plot : plots) {
    if (plot->lines.empty()) continue;
    const std::vector<Line> lines = plot->lines.size() > kMostPlotLines ? Envelope(plot->lines) : plot->lines;
    Table data{.title = plot->heading.title, .headings = {{"time", "Time", Unit::kStamp}}, .name = plot->heading.name};
    for (const Line& line : lines) data.headings.push_back({line.label, line.label, plot->heading.unit});
    // One offset throughout, so that time does not run backwards when the clocks change.
    const std::int64_t offset = zone.ToWall(slices_.front().since) - slices_.front().since;
    for (std::size_t slice = 0; slice < slices_.size(); ++slice) {
      Row& row = data.rows.emplace_back(Row{std::midpoint(slices_[slice].since, slices_[slice].until) + offset});
      for (const Line& line : lines) row.push_back(ToCell(line.points[slice]));
    }
    charts.push_back({.kind = Chart::Kind::kLines, .data = std::move(data), .ceiling = plot->ceiling});
  }
  return charts;
}

}  // namespace effarchive
