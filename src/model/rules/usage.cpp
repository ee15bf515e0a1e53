#include "model/rules/usage.h"

#include <algorithm>

#include "model/host_list.h"
#include "model/node_usage.h"
#include "model/notes.h"
#include "model/rules/unite.h"
#include "model/scheduler.h"

namespace effarchive {
namespace {

using namespace std::string_view_literals;  // A choice between plain literals costs a strlen.

Trust TrustIn(const Figure& figure) { return Describe(figure.origin.source).trust; }

// The more trusted of two figures for one thing; of two trusted alike the larger, since each may have missed a part.
Figure Better(const Figure& a, const Figure& b) {
  if (a.value > 0 && b.value > 0 && TrustIn(a) != TrustIn(b)) return TrustIn(a) > TrustIn(b) ? a : b;
  return b.value > a.value ? b : a;
}

// Whether the usage on an allocation record holds for the run as it now stands.
bool HasCurrentUsage(const Record& record, const Run& run) {
  if (!IsSnapshot(record)) return true;
  return IsSnapshot(*run.united) && Describe(record.source).measures_running_jobs;
}

// The run has ended, but its steps were last seen running, so their figures are only a part.
bool HasOutdatedSteps(const Run& run) { return run.totals.has_snapshot && !IsSnapshot(*run.united); }

// A step that is killed may take its figures with it. What is left is then the script that waited for it.
bool LacksTheWork(const Run& run, Number cpu_ms) {
  const Number unmeasured_s = run.totals.unmeasured_s;
  return unmeasured_s > 0 && cpu_ms < unmeasured_s * 10 && unmeasured_s * 2 > run.united->elapsed_s;
}

// A summary that gives a peak of memory has seen the steps, so its zero is an idle job's.
bool IsZeroMeasured(const Run& run) {
  const auto zero = std::ranges::find_if(
      run.records, [&](const Record* record) { return HasCurrentUsage(*record, run) && CpuMs(*record).value == 0; });
  return zero != run.records.end() && (*zero)->sum_rss_bytes;
}

// jobstats lists only the nodes that Prometheus answered for.
bool LacksNodes(const Record& run, std::span<const NodeUsage> nodes) {
  if (const Number held = run.nodes.Or(CountHosts(run.node_list.view()).IfPositive())) return std::ssize(nodes) < held;
  Number cpus = 0;
  for (const NodeUsage& node : nodes) cpus = cpus + node.cpus;
  return cpus && cpus < run.cpus;
}

// Unknown unless every node has the figure.
Number SumOverNodes(const Record& run, Number NodeUsage::*figure) {
  if (!run.node_usage) return {};
  const std::vector<NodeUsage> nodes = DecodeNodeUsage(run.node_usage);
  if (LacksNodes(run, nodes)) return {};
  Number sum = 0;
  for (const NodeUsage& node : nodes) sum = sum + node.*figure;
  return sum;
}

// The JS1 blob wins, since it sees what runs outside steps. The same figures printed for people are a last resort.
Figure WithNodeUsage(const Run& run, Number NodeUsage::*figure, const Figure& otherwise) {
  const Number sum = SumOverNodes(*run.united, figure);
  if (!sum) return otherwise;
  const Record* record = *std::ranges::find(run.records, run.united->node_usage, &Record::node_usage);
  if (!FindNote(record->notes, note::kJs1).empty())
    return {sum, "the JS1 blob in AdminComment, over all nodes", Origin::Of(*record)};
  return otherwise.value ? otherwise : Figure{sum, "the figures per node, added up", Origin::Of(*record)};
}

Number TotalOverTasks(const Record& step, Number sum, Number mean, Number largest) {
  return sum ? sum : mean.Or(largest) * step.tasks.IfPositive().Or(1);
}

}  // namespace

Figure ElapsedSeconds(const Record& run) {
  if (run.elapsed_s) return {run.elapsed_s, "Elapsed, which leaves out suspended time", Origin::Of(run)};
  if (run.end - run.start >= 0) return {run.end - run.start, "End - Start", Origin::Of(run)};
  return {{}, "no record gives Elapsed, or both Start and End"};
}

Figure AllocatedMemory(const Record& run) {
  if (run.mem_alloc_bytes) return {run.mem_alloc_bytes, SchedulerOf(run).labels.memory, Origin::Of(run)};
  if (!run.req_mem_bytes) {
    const Number sum = SumOverNodes(run, &NodeUsage::mem_alloc_bytes).IfPositive();
    return sum ? Figure{sum, "the limits per node, added up", Origin::Of(run)}
               : Figure{{}, "no record gives AllocTRES mem or ReqMem"};
  }
  switch (run.req_mem_scope) {
    case MemoryScope::kPerCpu:
      return {run.req_mem_bytes * run.cpus.IfPositive(), "ReqMem per CPU x CPUs", Origin::Of(run)};
    case MemoryScope::kPerNode:
      return {run.req_mem_bytes * run.nodes.IfPositive(), "ReqMem per node x nodes", Origin::Of(run)};
    default:
      return {run.req_mem_bytes, "ReqMem", Origin::Of(run)};
  }
}

Figure CpuMs(const Record& step) {
  if (step.cpu_ms > 0) return {step.cpu_ms, SchedulerOf(step).labels.cpu_time, Origin::Of(step)};
  const Number parts = step.user_cpu_ms + step.system_cpu_ms;
  if (parts > 0) return {parts, "UserCPU + SystemCPU", Origin::Of(step)};
  if (step.sum_cpu_ms > 0) return {step.sum_cpu_ms, "cpu in TRESUsageInTot", Origin::Of(step)};
  const Number over_tasks = step.ave_cpu_ms * step.tasks;
  if (over_tasks > 0) return {over_tasks, "AveCPU x NTasks", Origin::Of(step)};
  return {step.cpu_ms.Or(parts).Or(step.sum_cpu_ms).Or(over_tasks), "no CPU time was used", Origin::Of(step)};
}

// Memory is sampled, and no process uses none, so zero means that the step ended before its first sample.
Figure PeakMemory(const Record& step) {
  if (step.sum_rss_bytes > 0) {
    return {step.sum_rss_bytes, step.IsStep() ? "mem in TRESUsageInTot of the largest step"sv : "the job's peak"sv,
            Origin::Of(step)};
  }
  if (step.tasks > 0 && step.ave_rss_bytes > 0) {
    return {step.ave_rss_bytes * step.tasks, "AveRSS x NTasks of the largest step", Origin::Of(step)};
  }
  if (step.max_rss_bytes > 0) {
    return step.tasks > 0
               ? Figure{step.max_rss_bytes * step.tasks, "MaxRSS x NTasks of the largest step", Origin::Of(step)}
               : Figure{step.max_rss_bytes, "MaxRSS of the largest step, for want of NTasks", Origin::Of(step)};
  }
  return {{}, "no step has a memory sample"};
}

Number BytesRead(const Record& step) {
  return TotalOverTasks(step, step.sum_read_bytes, step.ave_read_bytes, step.max_read_bytes);
}

Number BytesWritten(const Record& step) {
  return TotalOverTasks(step, step.sum_write_bytes, step.ave_write_bytes, step.max_write_bytes);
}

Figure RowCpuMs(const Run& run) {
  Figure best;
  for (const Record* record : run.records) {
    if (HasCurrentUsage(*record, run)) best = Better(best, CpuMs(*record));
  }
  return best;
}

Figure StepsCpuMs(const Run& run) {
  const StepTotals& steps = run.totals;
  // Slurm accounts for a step when it ends, and only sstat sees it before.
  const bool is_partial = IsSnapshot(*run.united) ? !steps.measures_now : HasOutdatedSteps(run);
  if (is_partial || steps.lost_cpu) return {};
  return {steps.cpu_ms, "the sum over its steps of TotalCPU, else cpu in TRESUsageInTot, else AveCPU x NTasks",
          steps.cpu_origin};
}

Figure CpuMs(const Run& run) {
  const Record& united = *run.united;
  const Figure steps = StepsCpuMs(run);
  Figure best = Better(RowCpuMs(run), steps);
  const SchedulerInfo& scheduler = SchedulerOf(united);
  const std::string_view doubt = scheduler.doubt_cpu_time ? scheduler.doubt_cpu_time(united, best.value) : "";
  if (!doubt.empty()) {
    best = {{}, doubt};
  } else if (scheduler.has_steps && LacksTheWork(run, best.value)) {
    best = {{}, "its main step has no figures, and the others used next to nothing"};
  } else if (scheduler.has_steps && best.value == 0 && !steps.value && !IsZeroMeasured(run)) {
    best = {{}, "TotalCPU is zero with no measured step beside it, as in sacct -X"};
  }
  if (best.rule.empty()) {
    best = {{}, IsSnapshot(united) ? "the job has not ended" : "no record gives CPU time"};
  }
  return WithNodeUsage(run, &NodeUsage::cpu_ms, best);
}

Figure PeakMemory(const Run& run) {
  Figure best{.rule = "no step has a memory sample"};
  for (const Record* record : run.records) {
    if (HasCurrentUsage(*record, run)) best = Better(best, PeakMemory(*record));
  }
  if (run.totals.lost_memory) {
    if (!best.value) best.rule = "a step's peak was cut to fit its table";
  } else if (!HasOutdatedSteps(run)) {
    best = Better(best, run.totals.peak);
  }
  const Figure measured = WithNodeUsage(run, &NodeUsage::mem_peak_bytes, best);
  return measured.value > 0 ? measured : best;
}

Number BytesRead(const Run& run) { return run.totals.read.Total().Or(BytesRead(*run.united)); }
Number BytesWritten(const Run& run) { return run.totals.written.Total().Or(BytesWritten(*run.united)); }

}  // namespace effarchive
