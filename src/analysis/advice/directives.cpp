#include "analysis/advice/directives.h"

#include <fmt/format.h>

#include <vector>

#include "base/quantity.h"

namespace effarchive {
namespace {

// Both schedulers' units are powers of 1024.
std::string WholeUnits(std::int64_t bytes, std::string_view gibibytes, std::string_view mebibytes) {
  if (bytes % kGiB == 0) return fmt::format("{}{}", bytes / kGiB, gibibytes);
  return fmt::format("{}{}", (bytes + kMiB - 1) / kMiB, mebibytes);
}

std::vector<std::string> SlurmLines(const SizedRequest& request, const PastRun& latest, Number nodes) {
  std::vector<std::string> lines;
  // How the script divides its CPUs among tasks is not known, so it is left alone unless their number changes.
  if (request.cpus && request.cpus != latest.shape.cpus) {
    lines.push_back(fmt::format("#SBATCH --ntasks={}", latest.has_ranks ? *request.cpus : 1));
    lines.push_back(fmt::format("#SBATCH --cpus-per-task={}", latest.has_ranks ? 1 : *request.cpus));
  }
  if (request.mem_bytes) lines.push_back("#SBATCH --mem=" + WholeUnits(*(request.mem_bytes / nodes), "G", "M"));
  if (request.time_limit_s) lines.push_back("#SBATCH --time=" + FormatDuration(*request.time_limit_s));
  return lines;
}

std::vector<std::string> PbsLines(const SizedRequest& request, const PastRun& latest, Number nodes) {
  const auto per_node = [&](Number count) { return *((count + nodes - 1) / nodes); };
  std::vector<std::string> lines;
  // A select statement replaces the old one whole, so it repeats what stays.
  const Number cpus = request.cpus.Or(latest.shape.cpus), memory = request.mem_bytes.Or(latest.mem_alloc_bytes);
  if (cpus && (request.cpus || request.mem_bytes)) {
    std::string& select = lines.emplace_back(fmt::format("#PBS -l select={}:ncpus={}", *nodes, per_node(cpus)));
    if (memory) select += ":mem=" + WholeUnits(per_node(memory), "gb", "mb");
    if (latest.shape.gpus) select += fmt::format(":ngpus={}", per_node(latest.shape.gpus));
  }
  if (const Number limit = request.time_limit_s) {
    lines.push_back(
        fmt::format("#PBS -l walltime={:02}:{:02}:{:02}", *limit / kHour, *limit / kMinute % 60, *limit % kMinute));
  }
  return lines;
}

}  // namespace

std::string Directives(const SizedRequest& request, const PastRun& latest) {
  const auto lines_of = latest.shape.scheduler == Scheduler::kPbs ? PbsLines : SlurmLines;
  return fmt::to_string(fmt::join(lines_of(request, latest, latest.shape.nodes.IfPositive().Or(1)), "\n"));
}

}  // namespace effarchive
