#include "model/totals.h"

#include <algorithm>
#include <array>

namespace effarchive {
namespace {

constexpr std::array kSums{&Totals::core_ms,
                           &Totals::gpu_ms,
                           &Totals::cpu_ms,
                           &Totals::measured_core_ms,
                           &Totals::idle_core_ms,
                           &Totals::peak_byte_ms,
                           &Totals::held_byte_ms,
                           &Totals::idle_byte_ms,
                           &Totals::limited_elapsed_ms,
                           &Totals::limit_ms,
                           &Totals::used_gpu_milli_ms,
                           &Totals::measured_gpu_ms};
static_assert(sizeof(Totals) == alignof(Sum) + kSums.size() * sizeof(Sum), "every sum must be added");

constexpr std::int64_t kWholeMilli = 100 * kMilli;

// The limit counts in a window in the same proportion as the run time does.
Number LimitShareMs(const Job& job, const Share& share) {
  if (share.elapsed_ms == job.elapsed_s * 1000) return job.time_limit_s * 1000;
  return job.time_limit_s * share.elapsed_ms / job.elapsed_s;
}

}  // namespace

void Totals::Add(const Job& job, const Share& share) {
  ++jobs;
  core_ms.Add(share.core_ms);
  gpu_ms.Add(share.gpu_ms);

  if (share.cpu_ms && share.measured_core_ms) {
    AddCpu(*share.cpu_ms, *share.measured_core_ms);
  } else if (const Number used_ms = share.core_ms * job.printed_cpu_eff_milli / kWholeMilli) {
    AddCpu(*used_ms, *share.core_ms);
  }

  const Number peak =
      job.mem_peak_bytes ? job.mem_peak_bytes : job.mem_alloc_bytes / kWholeMilli * job.printed_mem_eff_milli;
  if (peak && job.mem_alloc_bytes && share.elapsed_ms) AddMemory(*peak, *job.mem_alloc_bytes, *share.elapsed_ms);

  // A job that never started held no slot in the schedule, so its limit is no fault of its own.
  if (job.time_limit_s && job.elapsed_s > 0) {
    limited_elapsed_ms.Add(share.elapsed_ms);
    limit_ms.Add(LimitShareMs(job, share));
  }

  if (job.gpu_eff_milli) {
    used_gpu_milli_ms.AddProduct(job.gpu_eff_milli, share.gpu_ms);
    measured_gpu_ms.Add(share.gpu_ms);
  }
}

Totals& Totals::operator+=(const Totals& other) {
  jobs += other.jobs;
  for (const auto sum : kSums) this->*sum += other.*sum;
  return *this;
}

FieldSet Totals::Fields() {
  return {&Job::elapsed_s,
          &Job::time_limit_s,
          &Job::core_s,
          &Job::gpu_s,
          &Job::cpu_ms,
          &Job::measured_core_s,
          &Job::mem_alloc_bytes,
          &Job::mem_peak_bytes,
          &Job::gpu_eff_milli,
          &Job::printed_cpu_eff_milli,
          &Job::printed_mem_eff_milli};
}

Real Totals::GpuEfficiency() const {
  const Real percent = used_gpu_milli_ms.PercentOf(measured_gpu_ms);
  return percent ? Real(*percent / kWholeMilli) : std::nullopt;
}

Real Totals::Coverage() const {
  Sum measured = measured_core_ms;
  measured.Add(0);
  return measured.PercentOf(core_ms);
}

}  // namespace effarchive
