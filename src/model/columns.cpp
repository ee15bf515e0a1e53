#include "model/columns.h"

#include "base/error.h"
#include "base/strings.h"
#include "base/zone.h"
#include "model/stage.h"
#include "model/totals.h"
#include "model/workload.h"

namespace effarchive {
namespace {

// Scripts count on this order. A column that is not named here follows these.
constexpr std::string_view kColumnOrder =
    "job_id,raw_id,cluster,user,group,account,department,partition,qos,name,workload,state,exit_code,attempts,submit,"
    "start,end,wait_s,elapsed_s,time_limit_s,nodes,cpus,gpus,gpu_type,node_list,billing,cpu_s,system_cpu_s,"
    "mem_alloc_bytes,mem_peak_bytes,core_hours,gpu_hours,cpu_eff,mem_eff,time_eff,gpu_eff,gpu_mem_eff,gpu_peak,"
    "idle_core_hours,reclaimable_core_hours,doubtful,avg_node_load,idle_nodes,node_coverage,disk_read_bytes,"
    "disk_write_bytes,energy_joules,findings,output,mem_need_bytes,held_hours,wasted_hours,wasted_gpu_hours,"
    "wasted_cost";

template <Number Job::*kMember, std::int64_t kDivisor>
JobColumn Scaled(Heading heading, std::string_view help) {
  return {std::move(heading), help, kMember, [](const Job& job) { return Divide(job.*kMember, kDivisor); }};
}

// What a job adds to a group's column of that name.
JobColumn OfWholeJob(MeasureId id) {
  const Measure& measure = kMeasures.at(id.index);
  return {{std::string(measure.column.name), std::string(measure.column.title), measure.column.unit},
          measure.column.help,
          FieldsOf(id.bit()),
          [&measure](const Job& job) { return measure.of(job, WholeOf(job)).In(measure.column.sum_per_unit); }};
}

// The same for the part of it that falls in the command's window.
JobColumn OfPartInWindow(MeasureId id) {
  const Measure& measure = kMeasures.at(id.index);
  JobColumn column{{"window_" + std::string(measure.column.name), std::string(measure.column.title) + " in period",
                    measure.column.unit},
                   "the part of the job's that a report of the same period counts",
                   measure.needs | kWindowShareFields,
                   [&measure](const Job& job) {
                     return measure.of(job, {job.window_elapsed_ms, job.window_core_ms, job.window_gpu_ms})
                         .In(measure.column.sum_per_unit);
                   }};
  column.part_of_measure = id.index;
  return column;
}

// The columns that are more than one field as it stands.
std::vector<JobColumn> ComputedColumns() {
  using enum Unit;
  return {
      {{"job_id", "Job"},
       "as the scheduler shows it: 123, 123_4, 123+1, 123[4]",
       &Job::id,
       [](const Job& job) { return job.id.ToString(); }},
      {{.name = "workload", .title = "Workload", .privacy = Privacy::kJob},
       "the name with numbers, hashes and sample tags folded to #",
       &Job::name,
       [](const Job& job) { return ToCell(WorkloadOf(job.name.view())); }},
      {{"state", "State", kState},
       "Slurm's name for it, under every scheduler",
       &Job::state,
       [](const Job& job) { return StateName(job.state); }},
      Scaled<&Job::cpu_ms, 1000>({"cpu_s", "CPU time", kSeconds}, "CPU time used"),
      Scaled<&Job::system_cpu_ms, 1000>({"system_cpu_s", "System CPU", kSeconds}, "the part of it spent in the kernel"),
      Scaled<&Job::core_s, kHour>({"core_hours", "Core-hours", kHours}, "elapsed x CPUs"),
      Scaled<&Job::gpu_s, kHour>({"gpu_hours", "GPU-hours", kHours}, "elapsed x GPUs"),
      {{"cpu_eff", "CPU eff", kPercent, Ideal::kHigh},
       "CPU time over elapsed x CPUs",
       {&Job::cpu_ms, &Job::measured_core_s, &Job::printed_cpu_eff_milli},
       [](const Job& job) { return CpuEfficiency(job); }},
      {{"mem_eff", "Mem eff", kPercent, Ideal::kHeadroom},
       "peak over allocated memory",
       {&Job::mem_peak_bytes, &Job::mem_alloc_bytes, &Job::printed_mem_eff_milli},
       [](const Job& job) { return MemoryEfficiency(job); }},
      {{"time_eff", "Time eff", kPercent, Ideal::kHeadroom},
       "elapsed over the time limit, which each attempt has in full",
       kAllowedFields | FieldSet(&Job::start, &Job::elapsed_s, &Job::printed_time_eff_milli),
       [](const Job& job) { return TimeEfficiency(job); }},
      Scaled<&Job::gpu_eff_milli, kMilli>({"gpu_eff", "GPU eff", kPercent, Ideal::kHigh},
                                          "GPU use, averaged over time"),
      Scaled<&Job::gpu_mem_eff_milli, kMilli>({"gpu_mem_eff", "GPU mem", kPercent}, "peak GPU memory over its size"),
      Scaled<&Job::gpu_peak_milli, kMilli>({"gpu_peak", "GPU peak", kPercent},
                                           "gres/gpuutil per GPU: a peak, not an average"),
      {{"idle_core_hours", "Idle core-h", kHours},
       "core-hours allocated and not used",
       {&Job::cpu_ms, &Job::measured_core_s},
       [](const Job& job) { return Divide(IdleCoreMs(job), 1000 * kHour); }},
      OfWholeJob("reclaimable_core_ms"),
      OfWholeJob("held_ms"),
      OfWholeJob("wasted_ms"),
      OfWholeJob("wasted_gpu_ms"),
      OfWholeJob("wasted_cost_parts_ms"),
      OfWholeJob("billing_ms"),
      OfWholeJob("service_unit_parts_ms"),
      OfWholeJob("cost_parts_ms"),
      OfWholeJob("microwatt_ms"),
      OfWholeJob("co2_ms"),
      OfPartInWindow("core_ms"),
      OfPartInWindow("gpu_ms"),
      OfPartInWindow("service_unit_parts_ms"),
      OfPartInWindow("cost_parts_ms"),
      {{.name = "stage", .title = "Stage", .privacy = Privacy::kJob},
       "the process or rule of a pipeline's task, and else the workload",
       kStageFields,
       [](const Job& job) { return ToCell(StageOf(job)); }},
      Scaled<&Job::avg_node_load_milli, kMilli>({"avg_node_load", "Node load", kNumber},
                                                "mean load per node over the run"),
      Scaled<&Job::node_coverage_milli, kMilli>({"node_coverage", "Node coverage", kPercent},
                                                "the share of the run that node samples cover"),
  };
}

std::vector<JobColumn> DeclareJobColumns() {
  std::vector<JobColumn> columns = ComputedColumns();
  kForEachJobField([&](auto member, FieldRow row) {
    if (row.title.empty()) return;
    const Heading heading{
        .name = std::string(row.name), .title = std::string(row.title), .unit = row.unit, .privacy = row.privacy};
    columns.push_back({heading, row.help, member, member});
  });
  const std::vector<std::string_view> order = SplitList(kColumnOrder);
  std::ranges::stable_sort(columns, {},
                           [&](const JobColumn& column) { return std::ranges::find(order, column.heading.name); });
  return columns;
}

void ToWallTime(Cell& stamp, Zone& zone) {
  if (auto* seconds = std::get_if<std::int64_t>(&stamp)) *seconds = zone.ToWall(*seconds);
}

}  // namespace

std::span<const JobColumn> JobColumns() {
  static const std::vector<JobColumn> columns = DeclareJobColumns();
  return columns;
}

bool IsSameColumnName(std::string_view declared, std::string_view typed) {
  std::string letters(declared);
  std::erase(letters, '_');
  // `cpus` is not `cpu_s`.
  return EqualsIgnoringCase(declared, typed) || (EqualsIgnoringCase(letters, typed) && !declared.ends_with("_s"));
}

const JobColumn& FindJobColumn(std::string_view name) {
  std::vector<std::string_view> names;
  for (const JobColumn& column : JobColumns()) {
    if (IsSameColumnName(column.heading.name, name)) return column;
    names.emplace_back(column.heading.name);
  }
  throw UnknownName("column", name, names);
}

std::vector<const JobColumn*> FindJobColumns(std::string_view comma_separated) {
  std::vector<const JobColumn*> columns;
  for (const std::string_view name : SplitList(comma_separated)) {
    if (name != "all") {
      columns.push_back(&FindJobColumn(name));
      continue;
    }
    for (const JobColumn& column : JobColumns()) columns.push_back(&column);
  }
  if (columns.empty()) throw Error("no column is named", "name some, such as job_id,cpu_eff, or all");
  return columns;
}

Cell ReadCell(const JobColumn& column, const Job& job, Zone& zone) {
  Cell cell = column.read(job);
  if (column.heading.unit == Unit::kStamp) ToWallTime(cell, zone);
  return cell;
}

void CellReader::ReadRows(std::span<const JobColumn* const> columns, std::span<const Job* const> jobs,
                          std::vector<Cell>& cells) {
  cells.resize(jobs.size() * columns.size());
  for (std::size_t first = 0; first < columns.size() && !jobs.empty(); ++first) {
    const Heading& heading = columns[first]->heading;
    columns[first]->read_cells(jobs, &cells[first], columns.size());
    if (heading.unit != Unit::kStamp && !pseudonym_of) continue;
    for (std::size_t i = first; i < cells.size(); i += columns.size()) {
      if (heading.unit == Unit::kStamp) ToWallTime(cells[i], zone);
      if (pseudonym_of) cells[i] = Shown(heading.privacy, std::move(cells[i]));
    }
  }
}

}  // namespace effarchive
