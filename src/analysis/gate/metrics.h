// What a footprint is made of.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "model/job.h"
#include "result/table.h"

namespace effarchive {

struct GateMetric {
  enum class Kind : std::uint8_t {
    kSum,
    kOptionalSum,  // Many sources leave it out where it is zero.
    kSampledPeak,  // The largest of any job. A short job may end before its first sample.
    kJobCount,
  };
  std::string_view name;
  Unit unit;
  Kind kind;
  double absolute_floor;  // A smaller change is noise, whatever share it is.
  Real (*read)(const Job& job);
};

inline constexpr auto kGateMetrics = std::to_array<GateMetric>({
    {"cpu_s", Unit::kSeconds, GateMetric::Kind::kSum, 30, [](const Job& job) { return Divide(job.cpu_ms, 1000); }},
    {"mem_peak_bytes", Unit::kBytes, GateMetric::Kind::kSampledPeak, 50 * kMiB,
     [](const Job& job) { return Divide(job.mem_peak_bytes, 1); }},
    {"elapsed_s", Unit::kSeconds, GateMetric::Kind::kSum, 60, [](const Job& job) { return Divide(job.elapsed_s, 1); }},
    {"core_hours", Unit::kHours, GateMetric::Kind::kSum, 0.1, [](const Job& job) { return Divide(job.core_s, kHour); }},
    {"gpu_hours", Unit::kHours, GateMetric::Kind::kOptionalSum, 0.02,
     [](const Job& job) { return Divide(job.gpu_s, kHour); }},
    {"jobs", Unit::kCount, GateMetric::Kind::kJobCount, 0, [](const Job&) { return Real(1); }},
});

// In the order of kGateMetrics.
template <class Value>
using PerMetric = std::array<Value, kGateMetrics.size()>;

// Its place among them. An unknown name is an Error that suggests the nearest.
std::size_t FindGateMetric(std::string_view name);

}  // namespace effarchive
