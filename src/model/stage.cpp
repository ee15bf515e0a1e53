#include "model/stage.h"

#include "base/strings.h"
#include "model/workload.h"

namespace effarchive {
namespace {

// Empty unless the text ends in `separator` and digits.
std::string_view BeforeLastNumber(std::string_view text, char separator) {
  const std::string_view rest = WithoutTrailing(text, "0123456789");
  return rest.size() < text.size() && rest.ends_with(separator) ? rest.substr(0, rest.size() - 1) : "";
}

// Snakemake's Slurm plugin gives every job of a run the same name, and has a folder of logs for each rule.
std::string_view RuleInPath(std::string_view log) {
  constexpr std::string_view kFolder = "slurm_logs/";
  log.remove_prefix(Contains(log, kFolder) ? log.find(kFolder) + kFolder.size() : log.size());
  return (Consume(log, "rule_") || Consume(log, "group_")) && Contains(log, "/") ? TakeUntil(log, '/') : "";
}

std::string_view StageInName(std::string_view name) {
  if (name.starts_with(kNextflowPrefix)) {
    if (Contains(name, "(")) return WithoutTrailing(TakeUntil(name, '('), " _");
    return BeforeLastNumber(name, '_').empty() && !name.ends_with('_') ? name : "";
  }
  if (Consume(name, "snakejob_")) return BeforeLastNumber(name, '_');
  if (Consume(name, "snakejob."))
    return name.ends_with(".sh") ? BeforeLastNumber(name.substr(0, name.size() - 3), '.') : "";
  return Consume(name, "rule_") && Contains(name, " (") ? name.substr(0, name.rfind(" (")) : "";
}

}  // namespace

std::string StageOf(const Job& job) {
  const std::string_view name = job.name.view();
  if (job.scheduler == Scheduler::kWorkflow) return std::string(name.substr(0, name.find(" (")));
  for (const std::string_view stage : {RuleInPath(job.output.view()), StageInName(name)}) {
    if (!stage.empty()) return std::string(stage);
  }
  return WorkloadOf(name);
}

}  // namespace effarchive
