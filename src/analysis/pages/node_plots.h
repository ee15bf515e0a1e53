// A job's nodes and GPUs against time.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "query/nodes/metrics.h"
#include "result/chart.h"

namespace effarchive {

class NodePlots {
 public:
  // With `has_every_metric`, those that the main plots do not show, such as the network's, get a plot each.
  NodePlots(Window span, bool has_every_metric);

  // A line in each plot that the node has samples for, drawn during `stays`.
  void Add(const std::string& label, const NodeMetrics& metrics, std::span<const Window> stays);
  std::vector<Chart> Charts(Zone zone) const;

 private:
  struct Line {
    std::string label;
    std::vector<Real> points;
  };
  struct Plot {
    Heading heading;
    Real ceiling;
    std::vector<Line> lines;
  };

  void Set(Plot& plot, const std::string& label, std::size_t slice, Real value);
  void AddSlice(const std::string& label, const NodeMetrics& metrics, std::size_t slice, std::span<const Window> held);
  static std::vector<Line> Envelope(const std::vector<Line>& lines);

  bool has_every_metric_;
  std::vector<Window> slices_;
  Plot cpu_{{"cpu_busy", "CPU busy", Unit::kPercent}, 100};
  Plot load_{{"load", "Load", Unit::kNumber}};
  Plot memory_{{"mem_used_bytes", "Memory used", Unit::kBytes}};
  Plot gpu_{{"gpu_use", "GPU use", Unit::kPercent}, 100};
  Plot gpu_memory_{{"gpu_mem_used_bytes", "GPU memory used", Unit::kBytes}};
  std::map<std::string, Plot> others_;
};

}  // namespace effarchive
