#include "model/node_usage.h"

#include <fmt/format.h>

#include <array>

#include "base/strings.h"

namespace effarchive {
namespace {

// A line is `node NAME` or `gpu INDEX` and then these numbers, with `-` for unknown. The archive stores it.
constexpr std::array kNodeUsageNumbers{&NodeUsage::cpus,           &NodeUsage::cpu_ms,
                                       &NodeUsage::mem_peak_bytes, &NodeUsage::mem_alloc_bytes,
                                       &NodeUsage::cpu_eff_milli,  &NodeUsage::mem_eff_milli};
constexpr std::array kGpuUsageNumbers{&GpuUsage::eff_milli, &GpuUsage::mem_peak_bytes, &GpuUsage::mem_total_bytes,
                                      &GpuUsage::mem_eff_milli};

void AppendNumbers(std::string& line, const auto& usage, const auto& members) {
  for (const auto member : members) line += usage.*member ? fmt::format(" {}", *(usage.*member)) : " -";
  line += '\n';
}

void ReadNumbers(std::string_view line, auto& usage, const auto& members) {
  for (const auto member : members) usage.*member = ParseInteger(TakeUntil(line, ' '));
}

}  // namespace

Text EncodeNodeUsage(std::span<const NodeUsage> nodes, TextPool& texts) {
  std::string encoded;
  for (const NodeUsage& node : nodes) {
    AppendNumbers(encoded.append("node ").append(node.host), node, kNodeUsageNumbers);
    for (const GpuUsage& gpu : node.gpus)
      AppendNumbers(encoded.append("gpu ").append(gpu.index), gpu, kGpuUsageNumbers);
  }
  return texts.Intern(encoded);
}

std::vector<NodeUsage> DecodeNodeUsage(Text encoded) {
  std::vector<NodeUsage> nodes;
  for (std::string_view rest = encoded.view(); !rest.empty();) {
    std::string_view line = TakeUntil(rest, '\n');
    const bool is_gpu = TakeUntil(line, ' ') == "gpu";
    const std::string name(TakeUntil(line, ' '));
    if (!is_gpu) {
      ReadNumbers(line, nodes.emplace_back(NodeUsage{.host = name}), kNodeUsageNumbers);
    } else if (!nodes.empty()) {
      ReadNumbers(line, nodes.back().gpus.emplace_back(GpuUsage{.index = name}), kGpuUsageNumbers);
    }
  }
  return nodes;
}

}  // namespace effarchive
