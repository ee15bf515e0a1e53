#include "model/rules/step_totals.h"

#include <tuple>

#include "model/notes.h"
#include "model/rules/resources.h"
#include "model/rules/unite.h"
#include "model/rules/usage.h"

namespace effarchive {
namespace {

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

void AddMemory(const Record& step, StepTotals& totals) {
  const Figure peak = PeakMemory(step);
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
  AddMemory(step, *this);
  AddBytes(step, BytesRead(step), read);
  AddBytes(step, BytesWritten(step), written);
  if (step.sum_gpu_peak_milli) gpu_peak_milli = std::max(gpu_peak_milli, PeakPerGpu(step, run));
}

void StepTotals::KeepTextsIn(TextPool& texts) {
  for (Origin* origin : {&cpu_origin, &peak.origin}) {
    origin->step = texts.Intern(origin->step);
    origin->inputs = texts.Intern(origin->inputs);
  }
}

}  // namespace effarchive
