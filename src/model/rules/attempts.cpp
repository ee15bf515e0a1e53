#include "model/rules/attempts.h"

#include <algorithm>
#include <cmath>

#include "model/node_usage.h"
#include "model/notes.h"
#include "model/rules/resources.h"
#include "model/rules/usage.h"
#include "model/scheduler.h"

namespace effarchive {
namespace {

Number ShareMilli(Number part, Number whole) {
  const Real percent = Percent(part, whole);
  return percent && *percent < 1e12 ? Number(std::llround(*percent * kMilli)) : Number();
}

RunShare ShareOf(const Run& run) {
  const Record& record = *run.united;
  const Number elapsed_s = ElapsedSeconds(record).value;
  const Number start = record.start.Or(record.end - elapsed_s.IfPositive());
  return {.start = start,
          .end = record.end.Or(start + elapsed_s),
          .elapsed_s = elapsed_s,
          .core_s = elapsed_s * record.cpus,
          .gpu_s = elapsed_s * record.gpus,
          .cpu_ms = CpuMs(run).value,
          .node_list = record.node_list.view(),
          .state = record.state};
}

// Steps go on through a resize, so the CPU time of its runs is known only as a whole. It is shared by core-seconds.
void ShareCpuOfResized(std::span<const Run* const> runs, std::span<RunShare> shares) {
  Number rows, steps, core_s;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    rows = SumKnown(rows, RowCpuMs(*runs[i]).value.IfPositive());
    steps = SumKnown(steps, StepsCpuMs(*runs[i]).value);
    core_s = SumKnown(core_s, shares[i].core_s);
  }
  Number left = IsLive(runs.back()->united->state) ? Number() : std::max(rows, steps);
  for (RunShare& share : shares) {
    const double fraction = Percent(share.core_s, core_s).value_or(100) / 100;
    share.cpu_ms = left ? std::min<Number>(left, std::llround(static_cast<double>(*left) * fraction)) : left;
    left = left - share.cpu_ms;
    core_s = core_s - share.core_s;
  }
}

std::vector<RunShare> SharesOf(std::span<const Run* const> runs) {
  std::vector<RunShare> shares;
  for (std::size_t last = 0, first = 0; last < runs.size(); ++last) {
    shares.push_back(ShareOf(*runs[last]));
    if (runs[last]->united->state == State::kResizing && last + 1 < runs.size()) continue;
    if (first < last) ShareCpuOfResized(runs.subspan(first, last + 1 - first), std::span(shares).subspan(first));
    for (; first <= last; ++first) shares[first].state = shares[last].state;
  }
  return shares;
}

void AddShare(const RunShare& share, Job& job) {
  job.elapsed_s = SumKnown(job.elapsed_s, share.elapsed_s);
  job.core_s = SumKnown(job.core_s, share.core_s);
  job.gpu_s = SumKnown(job.gpu_s, share.gpu_s);
  job.cpu_ms = SumKnown(job.cpu_ms, share.cpu_ms);
  if (share.cpu_ms) job.measured_core_s = SumKnown(job.measured_core_s, share.core_s);
}

Number NodesOfStep(const Origin& origin) {
  if (origin.step.view() == "batch") return 1;
  return origin.step ? origin.nodes : Number();
}

void AddMemoryAndTasks(const Run& run, Job& job) {
  const Figure peak = PeakMemory(run);
  if (peak.value > job.mem_peak_bytes) {
    job.mem_peak_bytes = peak.value;
    job.mem_peak_nodes = NodesOfStep(peak.origin);
  }
  // A figure for the whole job has seen all its steps at once.
  const StepTotals::Load most = run.totals.MostAtOnce();
  const bool is_of_one_step = peak.value && peak.origin.step;
  job.mem_need_bytes = std::max({job.mem_need_bytes, peak.value, is_of_one_step ? most.bytes : Number()});
  if (run.united->notes)
    job.mem_need_bytes = std::max(job.mem_need_bytes, FindNumberNote(run.united->notes, note::kAddressSpace));
  job.narrow_step_bytes = std::max(job.narrow_step_bytes, run.totals.narrow_step_bytes);
  if (const Number tasks = std::max<Number>(most.tasks, run.united->tasks); tasks > 1)
    job.tasks = std::max(job.tasks, tasks);
}

// Since Slurm 21.08, sacct gives only the total, and the steps may still tell.
Number IsMemoryPerCpu(const Run& run) {
  for (const Record* record : run.records) {
    if (record->req_mem_bytes && record->req_mem_scope != MemoryScope::kJob)
      return record->req_mem_scope == MemoryScope::kPerCpu;
  }
  return run.totals.is_memory_per_cpu;
}

// Each attempt that ran had a whole limit, and a resize goes on with the same.
Number LimitsOfRuns(std::span<const Run* const> runs, Number time_limit_s) {
  Number allowed_s;
  for (const Run* run : runs) {
    if (run->united->state != State::kResizing && ElapsedSeconds(*run->united).value > 0)
      allowed_s = SumKnown(allowed_s, run->united->time_limit_s.Or(time_limit_s));
  }
  return allowed_s;
}

void AddStepFigures(const Run& run, Job& job) {
  AddMemoryAndTasks(run, job);
  job.disk_read_bytes = SumKnown(job.disk_read_bytes, BytesRead(run));
  job.disk_write_bytes = SumKnown(job.disk_write_bytes, BytesWritten(run));
  if (const StepTotals::Busiest& step = run.totals.busiest; step.cpu_ms) {
    // A killed step can have a mean below its minimum, which means nothing.
    job.task_balance_milli =
        step.min_cpu_ms <= step.ave_cpu_ms ? ShareMilli(step.min_cpu_ms, step.ave_cpu_ms) : Number();
  }
  job.system_cpu_ms = SumKnown(job.system_cpu_ms, std::max(run.totals.system_cpu_ms, run.united->system_cpu_ms));
  job.gpu_peak_milli = std::max(job.gpu_peak_milli, GpuPeakMilli(run));
}

// How much of a GPU a share is, accounting does not say.
void AddGpuShare(const Run& held, TextPool& texts, Job& job) {
  job.gpu_type = texts.Intern(GpuShareOf(held));
  if (!job.gpu_type) return;
  job.gpus = Number();
  job.gpu_s = job.gpu_s.IfPositive();
}

// The mean use over the GPUs that have one, and their peak memory over its size.
void AddGpuFigures(Job& job) {
  Number use, peak_bytes, total_bytes, memory_use;
  std::int64_t with_use = 0, with_memory_use = 0;
  for (const NodeUsage& node : DecodeNodeUsage(job.node_usage)) {
    for (const GpuUsage& gpu : node.gpus) {
      use = SumKnown(use, gpu.eff_milli);
      with_use += bool{gpu.eff_milli};
      memory_use = SumKnown(memory_use, gpu.mem_eff_milli);
      with_memory_use += bool{gpu.mem_eff_milli};
      if (!gpu.mem_peak_bytes || !gpu.mem_total_bytes) continue;
      peak_bytes = SumKnown(peak_bytes, gpu.mem_peak_bytes);
      total_bytes = SumKnown(total_bytes, gpu.mem_total_bytes);
    }
  }
  job.gpu_eff_milli = use / with_use;
  job.gpu_mem_eff_milli = ShareMilli(peak_bytes, total_bytes).Or(memory_use / with_memory_use);
}

void AddPrintedPercentages(Text notes, Job& job) {
  job.printed_cpu_eff_milli = FindNumberNote(notes, note::kCpuEff);
  job.printed_mem_eff_milli = FindNumberNote(notes, note::kMemEff);
  job.printed_time_eff_milli = FindNumberNote(notes, note::kTimeEff);
  // reportseff works its total out before it rounds the lines per GPU, but it counts an unmeasured GPU as idle.
  if (!FindNote(notes, note::kJs1).empty()) return;
  job.gpu_eff_milli = FindNumberNote(notes, note::kGpuEff).Or(job.gpu_eff_milli);
  job.gpu_mem_eff_milli = FindNumberNote(notes, note::kGpuMemEff).Or(job.gpu_mem_eff_milli);
}

void FoldCommonFields(std::span<const Run* const> runs, const Record& held, Job& job) {
  for (const Run* run : runs) {
    kForEachCommonField([&, &record = *run->united]<class Type>(Type CommonFields::*member, FieldRow row) {
      if (row.fold == Fold::kLabel) job.*member = (record.*member).Or(job.*member);
      if (row.fold == Fold::kHeld) job.*member = held.*member;
      if constexpr (std::is_same_v<Type, Number>) {
        if (row.fold == Fold::kUsed) job.*member = SumKnown(job.*member, record.*member);
      }
    });
  }
}

void DateJob(std::span<const Run* const> runs, Job& job) {
  for (const Run* run : runs) {
    const Record& record = *run->united;
    job.raw_id = record.raw_id.Or(job.raw_id);
    job.submit = job.submit.Or(record.submit);
    if (!job.start && record.start) {
      job.start = record.start;
      const Number wait_s = record.start - record.eligible.Or(record.submit);
      job.wait_s = wait_s ? std::max<Number>(wait_s, 0) : wait_s;
    }
  }
  if (Describe(job.scheduler).has_raw_ids && job.id.form == IdForm::kPlain) job.raw_id = job.id.number;
}

}  // namespace

const Run& RepresentativeRun(std::span<const Run* const> runs) {
  for (auto it = runs.rbegin(); it != runs.rend(); ++it) {
    const Run* run = *it;
    if (run->united->start || run->united->elapsed_s > 0) return *run;
  }
  return *runs.back();
}

Job AddUp(std::span<const Run* const> runs, TextPool& texts) {
  const Record& last = *runs.back()->united;
  Job job{.id = last.id, .scheduler = Describe(last.source).scheduler, .state = last.state};
  const Run& held_run = RepresentativeRun(runs);
  const Record& held = *held_run.united;
  FoldCommonFields(runs, held, job);
  DateJob(runs, job);
  job.exit_code = last.exit_code;
  job.end = last.end;
  job.attempts = 1 + std::ranges::count_if(runs.first(runs.size() - 1),
                                           [](const Run* run) { return run->united->state != State::kResizing; });

  job.mem_alloc_bytes = AllocatedMemory(held).value;
  job.is_memory_per_cpu = IsMemoryPerCpu(held_run);
  job.node_usage = held.node_usage;
  if (held.gpus > 0) job.gpu_type = GpuType(held_run, texts);
  if (held.node_usage) AddGpuFigures(job);
  const auto gpus_in_notes = SchedulerOf(held).gpus_in_notes;
  if (gpus_in_notes && held.notes && !held.node_usage) job.node_usage = gpus_in_notes(held.notes, texts);
  if (held.notes) AddPrintedPercentages(held.notes, job);

  if (runs.size() == 1) {
    AddShare(ShareOf(*runs.front()), job);
  } else {
    const std::vector<RunShare> shares = SharesOf(runs);
    for (const RunShare& share : shares) AddShare(share, job);
    job.runs = EncodeRuns(shares, texts);
    job.limits_of_runs_s = LimitsOfRuns(runs, job.time_limit_s);
  }
  const bool has_rare_resources = runs.size() > 1 || HasRareResources(held.alloc_tres.Or(held.req_tres));
  if (has_rare_resources) job.energy_joules = Number();
  for (const Run* run : runs) {
    AddStepFigures(*run, job);
    if (has_rare_resources) job.energy_joules = SumKnown(job.energy_joules, EnergyJoules(*run->united));
  }
  if (held.gpus <= 0 && (has_rare_resources || job.gpu_peak_milli)) AddGpuShare(held_run, texts, job);
  if (!job.cpu_ms) job.system_cpu_ms = Number();
  return job;
}

}  // namespace effarchive
