#include "model/rules/step_totals.h"

#include <algorithm>
#include <tuple>

#include "model/notes.h"
#include "model/rules/resources.h"
#include "model/rules/unite.h"
#include "model/rules/usage.h"

namespace effarchive {
namespace {

constexpr std::int64_t kLargestLoad = std::int64_t{1} << 60;  // So that no sum of a few can overflow.

// Of two steps that are level, the one whose name has the lower hash wins: any rule will do that ignores their order.
bool Beats(auto figure, Text name, auto best, std::uint64_t hash_of_best) {
  return figure > best || (figure == best && name.hash() < hash_of_best);
}

bool WasCut(const Record& step, std::string_view note) { return step.notes && FindNumberNote(step.notes, note); }

void AddCpuTime(const Record& step, StepTotals& totals) {
  totals.system_cpu_ms = SumKnown(totals.system_cpu_ms, step.system_cpu_ms);
  const Number cpu_ms = CpuMs(step).value;
  if (!cpu_ms) {
    totals.lost_cpu |= WasCut(step, note::kCutCpu);
    const bool does_work = step.step.view() != "extern" && step.step.view() != "batch";
    if (does_work) totals.unmeasured_s = SumKnown(totals.unmeasured_s, step.elapsed_s);
    return;
  }
  Origin& origin = totals.cpu_origin;
  if (!origin.step || Beats(Describe(step.source).trust, step.step, Describe(origin.source).trust, origin.step.hash()))
    origin = Origin::Of(step);
  totals.cpu_ms = SumKnown(totals.cpu_ms, cpu_ms);
  totals.measures_now |= IsSnapshot(step) && cpu_ms > 0;
}

void AddBalance(const Record& step, StepTotals::Busiest& busiest) {
  const Number cpu_ms = step.tasks > 1 && step.min_cpu_ms ? step.ave_cpu_ms * step.tasks : Number();
  if (cpu_ms && Beats(cpu_ms, step.step, busiest.cpu_ms, busiest.hash_of_name))
    busiest = {cpu_ms, step.ave_cpu_ms, step.min_cpu_ms, step.step.hash()};
}

// A step with more or fewer CPUs on a node than the job's mean has as much memory for each only if it was asked for so.
void AddFormOfMemory(const Record& step, const Record& run, StepTotals& totals) {
  const Number own = step.cpus * run.nodes, mean = run.cpus * step.nodes;
  if (own == mean || own <= 0 || mean <= 0 || !step.mem_alloc_bytes || !run.mem_alloc_bytes) return;
  const bool is_per_cpu = step.mem_alloc_bytes / step.cpus == run.mem_alloc_bytes / run.cpus;
  totals.is_memory_per_cpu = std::max<Number>(totals.is_memory_per_cpu, is_per_cpu);
}

// mpirun starts one of these on each node, and they start a rank for each of the job's tasks.
bool IsMpiDaemon(const Record& step) {
  const std::string_view name = step.name.view();
  return name == "orted" || name == "prted" || name == "pmi_proxy" || name.starts_with("hydra_");
}

void AddLoad(const Record& step, const Record& run, Number peak_bytes, StepTotals& totals) {
  const std::string_view name = step.step.view();
  const std::int64_t bytes = std::min(peak_bytes.OrZero(), kLargestLoad);
  if (name == "batch" || name == "extern" || name == "interactive") {
    totals.script_bytes = std::min(totals.script_bytes + bytes, kLargestLoad);
    return;
  }
  const StepTotals::Load load{bytes, std::min((IsMpiDaemon(step) ? run.cpus : step.tasks).OrZero(), kLargestLoad)};
  totals.largest = {std::max(totals.largest.bytes, load.bytes), std::max(totals.largest.tasks, load.tasks)};
  const Number end = step.end.Or(step.start + step.elapsed_s);
  if (step.start && end > step.start) totals.stays.push_back({*step.start, *end, load});
  if (step.cpus > 0 && step.cpus < run.cpus)
    totals.narrow_step_bytes = std::max(totals.narrow_step_bytes, peak_bytes / step.cpus);
}

void AddMemory(const Record& step, const Record& run, StepTotals& totals) {
  const Figure peak = PeakMemory(step);
  AddLoad(step, run, peak.value, totals);
  if (step.cpus != run.cpus) AddFormOfMemory(step, run, totals);
  totals.lost_memory |= !peak.value && WasCut(step, note::kCutMemory);
  if (peak.value && Beats(peak.value, step.step, totals.peak.value, totals.peak.origin.step.hash())) totals.peak = peak;
}

void AddBytes(const Record& step, Number bytes, StepTotals::Bytes& total) {
  total.sum = SumKnown(total.sum, bytes);
  total.is_lost |= !bytes && WasCut(step, note::kCutDisk);
}

}  // namespace

void StepTotals::Add(const Record& step, const Record& run) {
  const std::string_view name = step.step.view();
  ++count;
  has_snapshot |= IsSnapshot(step) && name != "extern";
  has_first |= name.front() == '0' || name.front() == '?';
  if (IsDigit(name.front())) first_start = MinKnown(first_start, step.start);
  AddCpuTime(step, *this);
  AddBalance(step, busiest);
  AddMemory(step, run, *this);
  AddBytes(step, BytesRead(step), read);
  AddBytes(step, BytesWritten(step), written);
  if (step.sum_gpu_peak_milli) gpu_peak_milli = std::max(gpu_peak_milli, PeakPerGpu(step, run));
}

StepTotals::Load StepTotals::MostAtOnce() const {
  Load most = largest;
  if (stays.size() > 1) {
    // At the same second, the steps that end come before those that start.
    std::vector<std::pair<std::int64_t, std::int32_t>> changes;
    changes.reserve(2 * stays.size());
    for (std::int32_t i = 0; i < std::ssize(stays); ++i)
      changes.insert(changes.end(), {{stays[i].start, i}, {stays[i].end, ~i}});
    std::ranges::sort(changes);
    Load now;
    for (const auto& [moment, i] : changes) {
      const Load load = stays[i < 0 ? ~i : i].load;
      const int sign = i < 0 ? -1 : 1;
      now = {now.bytes + sign * load.bytes, now.tasks + sign * load.tasks};
      most = {std::max(most.bytes, now.bytes), std::max(most.tasks, now.tasks)};
      if (std::max(most.bytes, most.tasks) > kLargestLoad) break;
    }
  }
  return {most.bytes + script_bytes, most.tasks};
}

void StepTotals::KeepTextsIn(TextPool& texts) {
  for (Origin* origin : {&cpu_origin, &peak.origin}) {
    origin->step = texts.Intern(origin->step);
    origin->inputs = texts.Intern(origin->inputs);
  }
}

}  // namespace effarchive
