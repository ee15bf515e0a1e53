#include "model/columns.h"

#include "base/error.h"
#include "base/strings.h"
#include "base/zone.h"
#include "model/workload.h"

namespace effarchive {
namespace {

template <Text Job::*kMember>
JobColumn Stored(Heading heading, std::string_view help) {
  return {std::move(heading), help, kMember, [](const Job& job) { return ToCell((job.*kMember).view()); }};
}

template <Number Job::*kMember>
JobColumn Stored(Heading heading, std::string_view help) {
  return {std::move(heading), help, kMember, [](const Job& job) { return ToCell(job.*kMember); }};
}

template <Number Job::*kMember, std::int64_t kDivisor>
JobColumn Scaled(Heading heading, std::string_view help) {
  return {std::move(heading), help, kMember, [](const Job& job) { return ToCell(Divide(job.*kMember, kDivisor)); }};
}

std::vector<JobColumn> DeclareJobColumns() {
  using enum Unit;
  return {
      {{"job_id", "Job"},
       "as the scheduler shows it: 123, 123_4, 123+1, 123[4]",
       &Job::id,
       [](const Job& job) { return Cell(job.id.ToString()); }},
      Stored<&Job::raw_id>({"raw_id", "Raw id", kCode}, "Slurm's JobIDRaw"),
      Stored<&Job::cluster>({"cluster", "Cluster"}, "as recorded, or as given to ingest"),
      Stored<&Job::user>({"user", "User"}, "who submitted it"),
      Stored<&Job::group>({"group", "Group"}, "the user's group"),
      Stored<&Job::account>({"account", "Account"}, "under PBS the account string, else the project"),
      Stored<&Job::department>({"department", "Department"}, "the account's parent in the settings"),
      Stored<&Job::partition>({"partition", "Partition"}, "under PBS the queue"),
      Stored<&Job::qos>({"qos", "QOS"}, "quality of service"),
      Stored<&Job::name>({"name", "Name"}, "the job's name"),
      {{"workload", "Workload"},
       "the name with numbers, hashes and sample tags folded to #",
       &Job::name,
       [](const Job& job) { return ToCell(WorkloadOf(job.name.view())); }},
      {{"state", "State", kState},
       "Slurm's name for it, under every scheduler",
       &Job::state,
       [](const Job& job) { return ToCell(StateName(job.state)); }},
      Stored<&Job::exit_code>({"exit_code", "Exit", kCode}, "exit status of the last attempt"),
      Stored<&Job::attempts>({"attempts", "Attempts", kCount}, "1, and one more for each requeue"),
      Stored<&Job::submit>({"submit", "Submit", kStamp}, "of the first attempt"),
      Stored<&Job::start>({"start", "Start", kStamp}, "of the first attempt"),
      Stored<&Job::end>({"end", "End", kStamp}, "of the last attempt"),
      Stored<&Job::wait_s>({"wait_s", "Wait", kSeconds}, "start minus eligible time, else minus submit time"),
      Stored<&Job::elapsed_s>({"elapsed_s", "Elapsed", kSeconds}, "run time over all attempts"),
      Stored<&Job::time_limit_s>({"time_limit_s", "Time limit", kSeconds}, "unknown where unlimited"),
      Stored<&Job::nodes>({"nodes", "Nodes", kCount}, "nodes allocated"),
      Stored<&Job::cpus>({"cpus", "CPUs", kCount}, "CPUs allocated"),
      Stored<&Job::gpus>({"gpus", "GPUs", kCount}, "GPUs allocated"),
      Stored<&Job::gpu_type>({"gpu_type", "GPU type"},
                             "as named in AllocTRES; shard, mps or shared for a share of a GPU"),
      Stored<&Job::node_list>({"node_list", "Node list"}, "the hosts of the last attempt that started"),
      Stored<&Job::billing>({"billing", "Billing", kCount}, "Slurm's billing units, per hour of run time"),
      Scaled<&Job::cpu_ms, 1000>({"cpu_s", "CPU time", kSeconds}, "CPU time used"),
      Scaled<&Job::system_cpu_ms, 1000>({"system_cpu_s", "System CPU", kSeconds}, "the part of it spent in the kernel"),
      Stored<&Job::mem_alloc_bytes>({"mem_alloc_bytes", "Memory", kBytes}, "memory allocated to the whole job"),
      Stored<&Job::mem_peak_bytes>({"mem_peak_bytes", "Peak memory", kBytes}, "the whole job's largest use"),
      Scaled<&Job::core_s, kHour>({"core_hours", "Core-hours", kHours}, "elapsed x CPUs"),
      Scaled<&Job::gpu_s, kHour>({"gpu_hours", "GPU-hours", kHours}, "elapsed x GPUs"),
      {{"cpu_eff", "CPU eff", kPercent, Ideal::kHigh},
       "CPU time over elapsed x CPUs",
       {&Job::cpu_ms, &Job::measured_core_s, &Job::printed_cpu_eff_milli},
       [](const Job& job) { return ToCell(CpuEfficiency(job)); }},
      {{"mem_eff", "Mem eff", kPercent, Ideal::kHeadroom},
       "peak over allocated memory",
       {&Job::mem_peak_bytes, &Job::mem_alloc_bytes, &Job::printed_mem_eff_milli},
       [](const Job& job) { return ToCell(MemoryEfficiency(job)); }},
      {{"time_eff", "Time eff", kPercent, Ideal::kHeadroom},
       "elapsed over the time limit",
       {&Job::start, &Job::elapsed_s, &Job::time_limit_s, &Job::printed_time_eff_milli},
       [](const Job& job) { return ToCell(TimeEfficiency(job)); }},
      Scaled<&Job::gpu_eff_milli, kMilli>({"gpu_eff", "GPU eff", kPercent, Ideal::kHigh},
                                          "GPU use, averaged over time"),
      Scaled<&Job::gpu_mem_eff_milli, kMilli>({"gpu_mem_eff", "GPU mem", kPercent}, "peak GPU memory over its size"),
      Scaled<&Job::gpu_peak_milli, kMilli>({"gpu_peak", "GPU peak", kPercent},
                                           "gres/gpuutil per GPU: a peak, not an average"),
      {{"idle_core_hours", "Idle core-h", kHours},
       "core-hours allocated and not used",
       {&Job::cpu_ms, &Job::measured_core_s},
       [](const Job& job) { return ToCell(Divide(IdleCoreMs(job), 1000 * kHour)); }},
      Scaled<&Job::reclaimable_core_s, kHour>(
          {"reclaimable_core_hours", "Reclaimable core-h", kHours},
          "idle core-hours less those that the job's memory would have blocked anyway"),
      {{"doubtful", "Doubtful", kCode},
       "1 for one node's worth of CPU time on several nodes: the rest may have run unseen",
       {&Job::nodes, &Job::cpu_ms, &Job::measured_core_s, &Job::idle_nodes, &Job::node_usage},
       [](const Job& job) { return Cell(std::int64_t{IsDoubtful(job)}); }},
      Scaled<&Job::avg_node_load_milli, kMilli>({"avg_node_load", "Node load", kNumber},
                                                "mean load per node over the run"),
      Stored<&Job::idle_nodes>({"idle_nodes", "Idle nodes", kCount},
                               "nodes that did next to nothing while another worked"),
      Scaled<&Job::node_coverage_milli, kMilli>({"node_coverage", "Node coverage", kPercent},
                                                "the share of the run that node samples cover"),
      Stored<&Job::disk_read_bytes>({"disk_read_bytes", "Disk read", kBytes}, "over all tasks and steps"),
      Stored<&Job::disk_write_bytes>({"disk_write_bytes", "Disk write", kBytes}, "over all tasks and steps"),
      Stored<&Job::energy_joules>({"energy_joules", "Energy (J)", kCount}, "where the site measures it"),
      Stored<&Job::findings>({"findings", "Findings"}, "ids of the rules that fire, separated by ;"),
      Stored<&Job::output>({"output", "Log"}, "the path of the job's log file"),
  };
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
  if (column.heading.unit == Unit::kStamp && IsKnown(cell)) cell = zone.ToWall(std::get<std::int64_t>(cell));
  return cell;
}

}  // namespace effarchive
