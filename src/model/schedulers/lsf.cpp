// LSF keeps a job's id and submit time when it starts the job again, and writes a record for each attempt.
#include <fmt/format.h>

#include "base/quantity.h"
#include "model/scheduler.h"

namespace effarchive {
namespace {

// The unit and the scope are spelt out, since a bare number means what the site has set.
void EditLsfMemory(const Request& to, ScriptEdit& edit) {
  const std::string size = FormatWholeUnits(to.PerNode(to.mem_bytes), "GB", "MB");
  edit.lines.push_back(fmt::format("#BSUB -R \"rusage[mem={}/host]\"", size));
  edit.lines.push_back(fmt::format("#BSUB -M {}", size));
  edit.replaced.insert(edit.replaced.end(), {"-R rusage[mem]", "-M"});
}

ScriptEdit EditLsfScript(const RequestChange& change) {
  const Request &from = change.from, &to = change.to;
  ScriptEdit edit;
  const auto set = [&](std::string_view option, const auto& value, std::string_view replaced = {}) {
    edit.lines.push_back(fmt::format("#BSUB {} {}", option, value));
    edit.replaced.emplace_back(replaced.empty() ? option : replaced);
  };
  if (!change.new_partition.empty()) set("-q", change.new_partition);
  const bool has_new_shape = !to.HasShapeOf(from);
  if (has_new_shape && to.cpus) {
    set("-n", *to.cpus);
    set("-R", to.nodes == 1 ? "\"span[hosts=1]\"" : fmt::format("\"span[ptile={}]\"", to.PerNode(to.cpus)),
        "-R span[]");
  }
  if (has_new_shape && to.gpus > 0) set("-gpu", fmt::format("\"num={}\"", to.PerNode(to.gpus)));
  if (to.mem_bytes && (has_new_shape || to.mem_bytes != from.mem_bytes)) EditLsfMemory(to, edit);
  if (const Number minutes = (to.time_limit_s + kMinute - 1) / kMinute; minutes && to.time_limit_s != from.time_limit_s)
    set("-W", fmt::format("{}:{:02}", *minutes / 60, *minutes % 60));
  return edit;
}

}  // namespace

const SchedulerInfo schedulers::kLsf{.labels = {.cpus = "the slots on its hosts",
                                                .nodes = "its distinct hosts",
                                                .gpus = "ngpus_physical in rusage",
                                                .memory = "Total Requested Memory",
                                                .time_limit = "runLimit, or -W in the script",
                                                .cpu_time = "ru_utime + ru_stime, or the report's CPU time"},
                                     .edit_script = EditLsfScript,
                                     .log_name_source = Source::kLogPath,
                                     .keeps_submit_time = true,
                                     .leeway_s = kLongestSilenceS,
                                     .fit = FitApartFromOtherAttempts};

}  // namespace effarchive
