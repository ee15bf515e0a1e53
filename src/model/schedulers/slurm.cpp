#include <fmt/format.h>

#include "base/quantity.h"
#include "model/scheduler.h"

namespace effarchive {
namespace {

ScriptEdit EditSlurmScript(const RequestChange& change) {
  const Request &from = change.from, &to = change.to;
  ScriptEdit edit;
  const auto set = [&](std::string_view option, const auto& value, std::initializer_list<std::string> rivals = {}) {
    edit.lines.push_back(fmt::format("#SBATCH {}={}", option, value));
    edit.replaced.emplace_back(option);
    edit.replaced.insert(edit.replaced.end(), rivals);
  };
  if (!change.new_partition.empty()) set("--partition", change.new_partition);
  // Any one of these options could undo the others, so they come together.
  const bool has_new_shape = !to.HasShapeOf(from);
  if (has_new_shape && to.cpus) {
    const Number tasks = to.tasks.Or(1);
    if (from.nodes > 1 || tasks > 1) set("--nodes", *to.nodes);
    set("--ntasks", *tasks, {"--ntasks-per-node"});
    set("--cpus-per-task", (to.cpus / tasks).OrZero());
    if (from.gpus > 0) edit.replaced.insert(edit.replaced.end(), {"--cpus-per-gpu", "--ntasks-per-gpu"});
  }
  if (has_new_shape && from.gpus > 0) {
    const std::string type = change.gpu_type.empty() ? "" : fmt::format("{}:", change.gpu_type);
    if (to.gpus > 0) edit.lines.push_back(fmt::format("#SBATCH --gres=gpu:{}{}", type, to.PerNode(to.gpus)));
    edit.replaced.insert(edit.replaced.end(), {"--gres=gpu", "--gpus", "--gpus-per-node", "--gpus-per-task"});
  }
  if (to.mem_bytes && (has_new_shape || to.mem_bytes != from.mem_bytes)) {
    const bool per_cpu = to.is_memory_per_cpu;
    set(per_cpu ? "--mem-per-cpu" : "--mem",
        FormatWholeUnits(per_cpu ? (to.mem_bytes / to.cpus).OrZero() : to.PerNode(to.mem_bytes), "G", "M"),
        {per_cpu ? "--mem" : "--mem-per-cpu"});
    if (from.gpus > 0) edit.replaced.emplace_back("--mem-per-gpu");
  }
  if (to.time_limit_s && to.time_limit_s != from.time_limit_s) set("--time", FormatDuration(*to.time_limit_s));
  return edit;
}

}  // namespace

const SchedulerInfo schedulers::kSlurm{.labels = {.cpus = "AllocCPUS, else cpu in AllocTRES",
                                                  .nodes = "node in AllocTRES, else NNodes",
                                                  .gpus = "gres/gpu in AllocTRES, else its typed entries",
                                                  .memory = "mem in AllocTRES",
                                                  .time_limit = "Timelimit",
                                                  .cpu_time = "TotalCPU"},
                                       .edit_script = EditSlurmScript,
                                       .log_name_source = Source::kLogPath,
                                       .has_raw_ids = true,
                                       .has_steps = true,
                                       .clips_runs = true};

}  // namespace effarchive
