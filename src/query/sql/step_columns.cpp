#include "query/sql/step_columns.h"

#include "model/rules/usage.h"

namespace effarchive {
namespace {

template <auto kMember>
Cell StepField(const StepOfJob& of) {
  return ToCell(of.step.*kMember);
}

template <Number Record::*kMember>
Cell StepSeconds(const StepOfJob& of) {
  return ToCell(Divide(of.step.*kMember, kMilli));
}

// Slurm prints zero for a step until it ends.
Cell StepCpuSeconds(const StepOfJob& of) {
  const Number cpu_ms = CpuMs(of.step).value;
  return ToCell(Divide(IsLive(of.step.state) ? cpu_ms.IfPositive() : cpu_ms, kMilli));
}

}  // namespace

std::span<const StepColumn> StepColumns() {
  using enum Unit;
  static const std::vector<StepColumn> columns{
      {{"job_id", "Job"}, [](const StepOfJob& of) { return Cell(of.job.id.ToString()); }},
      {{"cluster", "Cluster"}, [](const StepOfJob& of) { return ToCell(of.job.cluster.view()); }},
      {{"submit", "Submit", kStamp}, [](const StepOfJob& of) { return ToCell(of.job.submit); }},
      {{"attempt", "Attempt", kCode}, [](const StepOfJob& of) { return ToCell(of.attempt); }},
      {{"step", "Step"}, StepField<&Record::step>},
      {{"name", "Name"}, StepField<&Record::name>},
      {{"state", "State", kState}, [](const StepOfJob& of) { return ToCell(StateName(of.step.state)); }},
      {{"exit_code", "Exit", kCode}, StepField<&Record::exit_code>},
      {{"exit_signal", "Signal", kCode}, StepField<&Record::exit_signal>},
      {{"start", "Start", kStamp}, StepField<&Record::start>},
      {{"end", "End", kStamp}, StepField<&Record::end>},
      {{"elapsed_s", "Elapsed", kSeconds}, [](const StepOfJob& of) { return ToCell(ElapsedSeconds(of.step).value); }},
      {{"nodes", "Nodes", kCount}, StepField<&Record::nodes>},
      {{"cpus", "CPUs", kCount}, StepField<&Record::cpus>},
      {{"gpus", "GPUs", kCount}, StepField<&Record::gpus>},
      {{"tasks", "Tasks", kCount}, StepField<&Record::tasks>},
      {{"node_list", "Node list"}, StepField<&Record::node_list>},
      {{"cpu_s", "CPU time", kSeconds}, StepCpuSeconds},
      {{"ave_cpu_s", "Mean task CPU", kSeconds}, StepSeconds<&Record::ave_cpu_ms>},
      {{"min_cpu_s", "Least task CPU", kSeconds}, StepSeconds<&Record::min_cpu_ms>},
      {{"mem_peak_bytes", "Peak memory", kBytes},
       [](const StepOfJob& of) { return ToCell(PeakMemory(of.step).value); }},
      {{"max_rss_bytes", "Largest task", kBytes},
       [](const StepOfJob& of) { return ToCell(of.step.max_rss_bytes.IfPositive()); }},
      {{"disk_read_bytes", "Disk read", kBytes}, [](const StepOfJob& of) { return ToCell(BytesRead(of.step)); }},
      {{"disk_write_bytes", "Disk write", kBytes}, [](const StepOfJob& of) { return ToCell(BytesWritten(of.step)); }},
      {{"energy_joules", "Energy (J)", kCount}, StepField<&Record::energy_joules>},
      {{"source", "Source"}, [](const StepOfJob& of) { return ToCell(Describe(of.step.source).name); }},
  };
  return columns;
}

Cell ReadCell(const StepColumn& column, const StepOfJob& step, Zone& zone) {
  Cell cell = column.read(step);
  if (column.heading.unit == Unit::kStamp && IsKnown(cell)) cell = zone.ToWall(std::get<std::int64_t>(cell));
  return cell;
}

}  // namespace effarchive
