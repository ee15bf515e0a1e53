#include <fmt/format.h>

#include "base/quantity.h"
#include "model/scheduler.h"

namespace effarchive {
namespace {

std::vector<std::string> SlurmDirectives(const SizedRequest& wanted, const PresentRequest& present) {
  std::vector<std::string> lines;
  // How the script divides its CPUs among tasks is not known, so it is left alone unless their number changes.
  if (wanted.cpus && wanted.cpus != present.cpus) {
    lines.push_back(fmt::format("#SBATCH --ntasks={}", present.has_ranks ? *wanted.cpus : 1));
    lines.push_back(fmt::format("#SBATCH --cpus-per-task={}", present.has_ranks ? 1 : *wanted.cpus));
  }
  if (wanted.mem_bytes)
    lines.push_back("#SBATCH --mem=" + FormatWholeUnits(*(wanted.mem_bytes / present.nodes), "G", "M"));
  if (wanted.time_limit_s) lines.push_back("#SBATCH --time=" + FormatDuration(*wanted.time_limit_s));
  return lines;
}

}  // namespace

const SchedulerInfo schedulers::kSlurm{.labels = {.cpus = "AllocCPUS, else cpu in AllocTRES",
                                                  .nodes = "node in AllocTRES, else NNodes",
                                                  .gpus = "gres/gpu in AllocTRES, else its typed entries",
                                                  .memory = "mem in AllocTRES",
                                                  .time_limit = "Timelimit",
                                                  .cpu_time = "TotalCPU"},
                                       .directives = SlurmDirectives,
                                       .log_name_source = Source::kLogPath,
                                       .has_raw_ids = true,
                                       .has_steps = true,
                                       .clips_runs = true};

}  // namespace effarchive
