#include "model/job.h"

#include <fmt/format.h>

#include <array>

#include "base/strings.h"
#include "model/node_usage.h"

namespace effarchive {
namespace {

// A line for each run: these numbers, with `-` for unknown, then its state's number, and then its hosts.
constexpr std::array kRunNumbers{&RunShare::start,  &RunShare::end,   &RunShare::elapsed_s,
                                 &RunShare::core_s, &RunShare::gpu_s, &RunShare::cpu_ms};

}  // namespace

bool ShowsWorkOfOneNode(const Job& job) {
  const bool has_counted_ranks = job.task_balance_milli || job.mem_peak_nodes > 1;
  if (job.nodes < 2 || has_counted_ranks) return false;
  const Real of_one_node = Percent(job.cpu_ms * job.nodes, job.measured_core_s * 1000);
  if (!of_one_node || *of_one_node < 75 || *of_one_node > 102) return false;
  const auto is_measured = [](const NodeUsage& node) { return node.cpu_ms || node.cpu_eff_milli; };
  return std::ranges::count_if(DecodeNodeUsage(job.node_usage), is_measured) < job.nodes;
}

Text EncodeRuns(std::span<const RunShare> runs, TextPool& texts) {
  std::string encoded;
  for (const RunShare& run : runs) {
    for (const auto member : kRunNumbers) encoded += run.*member ? fmt::format("{} ", *(run.*member)) : "- ";
    encoded += fmt::format("{} {}\n", static_cast<int>(run.state), run.node_list);
  }
  return texts.Intern(encoded);
}

std::vector<RunShare> RunsOf(const Job& job) {
  if (!job.runs) return {OnlyRunOf(job)};
  std::vector<RunShare> runs;
  for (std::string_view rest = job.runs.view(); !rest.empty();) {
    std::string_view line = TakeUntil(rest, '\n');
    RunShare& run = runs.emplace_back();
    for (const auto member : kRunNumbers) run.*member = ParseInteger(TakeUntil(line, ' '));
    run.state = static_cast<State>(ParseInteger(TakeUntil(line, ' ')).OrZero());
    run.node_list = line;
  }
  return runs;
}

}  // namespace effarchive
