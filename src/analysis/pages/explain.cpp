#include "analysis/pages/explain.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "analysis/pages/job_page.h"
#include "archive/ledger.h"
#include "model/columns.h"
#include "model/rules/attempts.h"
#include "model/rules/usage.h"
#include "model/scheduler.h"

namespace effarchive {
namespace {

class Explainer {
 public:
  Explainer(const JobDetail& detail, const Archive& archive) : job_(detail.job), zone_(archive.zone()) {
    ForEachInLedger(archive,
                    [&](const LedgerEntry& entry) { names_[entry.id] = entry.path.substr(entry.path.rfind('/') + 1); });
  }

  // A figure that records gave, for the job or for one of its runs.
  void Add(std::string_view column, const Figure& figure, double unit = 1, std::string_view run = {}) {
    Heading heading = FindJobColumn(column).heading;
    heading.name += run.empty() ? "" : fmt::format(" of run {}", run);
    heading.title = heading.name;
    std::string remark(figure.rule);
    if (figure.value) remark += fmt::format("; {}", DescribeOrigin(figure.origin));
    facts_.facts.push_back(
        {std::move(heading), unit == 1 ? ToCell(figure.value) : ToCell(Divide(figure.value, unit)), remark});
  }

  // A field that is taken as it stands from the best record that has it.
  void AddField(std::string_view column, const Run& run, Number Record::*field, std::string_view rule) {
    const auto found = std::ranges::find(run.records, run.united->*field, field);
    const bool is_known = run.united->*field && found != run.records.end();
    Add(column, is_known ? Figure{run.united->*field, rule, Origin::Of(**found)} : Figure{{}, "no record gives it"});
  }

  // A figure that is worked out from others.
  void AddDerived(std::string_view name, std::string_view rule) {
    const JobColumn& column = FindJobColumn(name);
    Heading heading = column.heading;
    heading.title = heading.name;
    facts_.facts.push_back({std::move(heading), ReadCell(column, job_, zone_), std::string(rule)});
  }

  std::string DescribeOrigin(const Origin& origin) {
    const std::string step = origin.step ? fmt::format("step {} in ", origin.step.view()) : "";
    return fmt::format("from {}{} ({})", step, Describe(origin.source).name, Inputs(origin.inputs));
  }

  std::string Inputs(Text inputs) {
    std::vector<std::string> names;
    for (const InputId input : DecodeInputSet(inputs)) {
      const std::string& name = names_[input];
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    return fmt::to_string(fmt::join(names, ", "));
  }

  Facts Take() { return std::move(facts_); }

 private:
  const Job& job_;
  Zone zone_;
  std::map<InputId, std::string> names_;  // Of the inputs' files.
  Facts facts_;
};

std::string_view RatioRule(bool has_figures, Number printed, std::string_view rule) {
  return !has_figures && printed ? "as printed, by a source that does not give the figures behind it" : rule;
}

void AddDerivedFigures(const Job& job, Explainer& explainer) {
  explainer.AddDerived("wait_s", "the first start - its eligible time, else its submit time");
  explainer.AddDerived("core_hours", "elapsed_s x cpus, over all runs");
  explainer.AddDerived("gpu_hours", "elapsed_s x gpus, over all runs");
  explainer.AddDerived("cpu_eff", RatioRule(job.cpu_ms && job.measured_core_s, job.printed_cpu_eff_milli,
                                            "cpu_s / (elapsed_s x cpus), over the runs whose cpu_s is known"));
  explainer.AddDerived("mem_eff", RatioRule(job.mem_peak_bytes && job.mem_alloc_bytes, job.printed_mem_eff_milli,
                                            "the largest mem_peak_bytes / mem_alloc_bytes"));
  explainer.AddDerived("time_eff", RatioRule(job.elapsed_s && job.time_limit_s, job.printed_time_eff_milli,
                                             "elapsed_s / time_limit_s of each attempt, once the job has started"));
  explainer.AddDerived("mem_need_bytes", "the largest sum of the peaks of steps that ran at the same moment");
  explainer.AddDerived("idle_core_hours", "core time - cpu_s, and not below zero");
  for (const std::string_view column : {"disk_read_bytes", "disk_write_bytes"}) {
    explainer.AddDerived(column,
                         "the sum over steps of fs/disk in TRESUsage, else the mean, else the largest task x NTasks");
  }
  if (job.node_coverage_milli) {
    explainer.AddDerived("avg_node_load", "the mean of load_one over its nodes, while no other job ran there");
  }
  if (job.idle_nodes)
    explainer.AddDerived("idle_nodes", "by each node's busy CPUs, from jobstats, else from its metrics");
  if (!IsGpuJob(job) && !job.gpu_eff_milli && !job.gpu_peak_milli) return;
  explainer.AddDerived("gpu_eff", "the mean over its GPUs of their use over time, from jobstats or from node metrics");
  explainer.AddDerived("gpu_peak", "the highest of the steps' gres/gpuutil in TRESUsageInTot, per GPU");
}

}  // namespace

Section Explain(const JobDetail& detail, const Archive& archive, Number most_runs) {
  Explainer explainer(detail, archive);
  const std::vector<const Run*>& runs = detail.runs;
  const std::int64_t shown = *MinKnown(most_runs, std::ssize(runs));
  Table records{.title = "Records, the most trusted of each run first",
                .headings = {{"run", "Run", Unit::kCount},
                             {"source", "Source"},
                             FindJobColumn("state").heading,
                             FindJobColumn("elapsed_s").heading,
                             FindJobColumn("cpu_s").heading,
                             {"inputs", "Inputs"}},
                .name = "records"};
  for (std::int64_t i = 0; i < shown; ++i) {
    const std::string which = runs.size() > 1 ? fmt::to_string(i + 1) : "";
    explainer.Add("elapsed_s", ElapsedSeconds(*runs[i]->united), 1, which);
    explainer.Add("cpu_s", CpuMs(*runs[i]), 1000, which);
    explainer.Add("mem_peak_bytes", PeakMemory(*runs[i]), 1, which);
    for (const Record* record : runs[i]->records) {
      records.rows.push_back({i + 1, ToCell(Describe(record->source).name), ToCell(StateName(record->state)),
                              ToCell(record->elapsed_s), ToCell(Divide(record->cpu_ms, 1000)),
                              explainer.Inputs(record->inputs)});
    }
  }
  const Run& held = RepresentativeRun(runs);
  const SchedulerInfo::Labels& labels = Describe(detail.job.scheduler).labels;
  explainer.Add("mem_alloc_bytes", AllocatedMemory(*held.united));
  explainer.AddField("cpus", held, &Record::cpus, labels.cpus);
  explainer.AddField("nodes", held, &Record::nodes, labels.nodes);
  if (SharesGpu(detail.job)) {
    explainer.AddDerived("gpus", "it had a share of a GPU, whose size accounting does not give");
  } else {
    explainer.AddField("gpus", held, &Record::gpus, labels.gpus);
  }
  explainer.AddField("time_limit_s", *runs.back(), &Record::time_limit_s, labels.time_limit);
  AddDerivedFigures(detail.job, explainer);
  Section section{"explanation", "Where each figure came from"};
  section.blocks.emplace_back(explainer.Take());
  section.blocks.emplace_back(std::move(records));
  if (shown < std::ssize(runs)) section.blocks.emplace_back(NoteOfRest(shown, std::ssize(runs), "run"));
  return section;
}

}  // namespace effarchive
