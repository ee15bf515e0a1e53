// What a footprint is made of.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "model/job.h"

namespace effarchive {

struct GateMetric {
  enum class Kind : std::uint8_t {
    kSum,
    kOptionalSum,  // Many sources leave it out where it is zero.
    kSampledPeak,  // The largest of any job. A short job may end before its first sample.
    kJobCount,
    kRequest,  // The largest of any job. Not every source has it.
    kTraffic,  // A sum that not every source has.
  };

  std::string_view name;
  Unit unit;
  Kind kind;
  double absolute_floor;  // A smaller change is noise, whatever share it is.
  Real (*read)(const Job& job);

  bool IsLargest() const { return kind == Kind::kSampledPeak || kind == Kind::kRequest; }
};

// Also those of attempts that were tried again.
Real CountMemoryKills(const Job& job);

inline constexpr auto kGateMetrics = [] {
  using enum Unit;
  using enum GateMetric::Kind;
  return std::to_array<GateMetric>({
      {"cpu_s", kSeconds, kSum, 30, [](const Job& job) { return Divide(job.cpu_ms, 1000); }},
      {"mem_peak_bytes", kBytes, kSampledPeak, 50 * kMiB, [](const Job& job) { return Divide(job.mem_peak_bytes, 1); }},
      {"elapsed_s", kSeconds, kSum, 60, [](const Job& job) { return Divide(job.elapsed_s, 1); }},
      {"core_hours", kHours, kSum, 0.1, [](const Job& job) { return Divide(job.core_s, kHour); }},
      {"gpu_hours", kHours, kOptionalSum, 0.02, [](const Job& job) { return Divide(job.gpu_s, kHour); }},
      {"jobs", kCount, kJobCount, 0, [](const Job&) { return Real(1); }},
      {"mem_alloc_bytes", kBytes, kRequest, 0, [](const Job& job) { return Divide(job.mem_alloc_bytes, 1); }},
      {"time_limit_s", kSeconds, kRequest, 0, [](const Job& job) { return Divide(job.time_limit_s, 1); }},
      {"disk_read_bytes", kBytes, kTraffic, kGiB, [](const Job& job) { return Divide(job.disk_read_bytes, 1); }},
      {"disk_write_bytes", kBytes, kTraffic, 256 * kMiB,
       [](const Job& job) { return Divide(job.disk_write_bytes, 1); }},
      {"memory_kills", kCount, kOptionalSum, 0, CountMemoryKills},
  });
}();

inline constexpr FieldSet kGateFields =
    kRunFields | FieldSet(&Job::state, &Job::mem_peak_bytes, &Job::mem_alloc_bytes, &Job::time_limit_s,
                          &Job::disk_read_bytes, &Job::disk_write_bytes);

// In the order of kGateMetrics.
template <class Value>
using PerMetric = std::array<Value, kGateMetrics.size()>;

// Its place among them. An unknown name is an Error that suggests the nearest.
std::size_t FindGateMetric(std::string_view name);
std::string ListGateMetrics();

}  // namespace effarchive
