// What a group of jobs adds up to. Archives keep such totals, so a change to what they count raises kRulesVersion.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/job.h"
#include "model/share.h"

namespace effarchive {

// A sum of the values that were known. It is a whole number, so the order of adding cannot change it.
class Sum {
 public:
  void Add(Number value) {
    if (value) AddKnown(*value);
  }
  void AddProduct(Number a, Number b) {
    if (a && b) AddKnown(__int128{*a} * *b);
  }
  void AddKnown(__int128 value) {
    sum_ += value;
    is_known_ = true;
  }
  Sum& operator+=(const Sum& other) {
    sum_ += other.sum_;
    is_known_ |= other.is_known_;
    return *this;
  }

  friend bool operator==(const Sum&, const Sum&) = default;

  bool is_known() const { return is_known_; }
  __int128 OrZero() const { return sum_; }
  // Unknown if nothing known was added.
  Real In(double unit) const { return is_known_ ? Real(static_cast<double>(sum_) / unit) : std::nullopt; }
  Real Hours() const { return In(1000.0 * kHour); }
  // Unknown over zero.
  Real PercentOf(const Sum& whole) const {
    return whole.sum_ > 0 ? In(static_cast<double>(whole.sum_) / 100) : std::nullopt;
  }

 private:
  __int128 sum_ = 0;
  bool is_known_ = false;
};

// Each efficiency is a ratio of sums over the jobs where it is known, never a mean of ratios. Time is in milliseconds.
struct Totals {
  std::int64_t jobs = 0;
  Sum core_ms, gpu_ms;
  Sum cpu_ms, measured_core_ms, idle_core_ms;
  Sum peak_byte_ms, held_byte_ms, idle_byte_ms;
  Sum limited_elapsed_ms, limit_ms;
  Sum used_gpu_milli_ms, measured_gpu_ms;

  void Add(const Job& job, const Share& share);
  void Add(const Job& job);  // The whole of it.
  Totals& operator+=(const Totals& other);
  friend bool operator==(const Totals&, const Totals&) = default;
  // What Add reads.
  static FieldSet Fields();

  Real CpuEfficiency() const { return cpu_ms.PercentOf(measured_core_ms); }
  Real MemoryEfficiency() const { return peak_byte_ms.PercentOf(held_byte_ms); }
  Real TimeEfficiency() const { return limited_elapsed_ms.PercentOf(limit_ms); }
  Real GpuEfficiency() const;
  // The percentage of the core-hours whose CPU use is known.
  Real Coverage() const;

 private:
  void AddCpu(std::int64_t used_ms, std::int64_t held_ms) {
    cpu_ms.AddKnown(used_ms);
    measured_core_ms.AddKnown(held_ms);
    idle_core_ms.AddKnown(Excess(held_ms, used_ms));
  }
  void AddMemory(std::int64_t peak_bytes, std::int64_t held_bytes, std::int64_t elapsed_ms) {
    peak_byte_ms.AddKnown(__int128{peak_bytes} * elapsed_ms);
    held_byte_ms.AddKnown(__int128{held_bytes} * elapsed_ms);
    idle_byte_ms.AddKnown(__int128{Excess(held_bytes, peak_bytes)} * elapsed_ms);
  }
  static std::int64_t Excess(std::int64_t held, std::int64_t used) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(std::max(held, used)) - used);
  }
};

// The innermost loop of a report. Most jobs have every figure, and none so large that its product needs a check.
[[gnu::always_inline]] inline void Totals::Add(const Job& job) {
  const std::uint64_t elapsed_s = *job.elapsed_s, limit_s = *job.time_limit_s, core_s = *job.core_s, gpu_s = *job.gpu_s;
  const std::uint64_t used_ms = *job.cpu_ms, peak_bytes = *job.mem_peak_bytes, held_bytes = *job.mem_alloc_bytes;
  // An unknown Number reads as negative, and so as too large here.
  const std::uint64_t any_bits =
      (elapsed_s - 1) | elapsed_s | limit_s | core_s | gpu_s | used_ms | peak_bytes | held_bytes;
  if (any_bits >> 52 != 0 || job.measured_core_s != job.core_s || job.gpu_eff_milli) return Add(job, WholeOf(job));
  ++jobs;
  core_ms.AddKnown(core_s * 1000);
  gpu_ms.AddKnown(gpu_s * 1000);
  AddCpu(used_ms, core_s * 1000);
  AddMemory(peak_bytes, held_bytes, elapsed_s * 1000);
  limited_elapsed_ms.AddKnown(elapsed_s * 1000);
  limit_ms.AddKnown(limit_s * 1000);
}

}  // namespace effarchive
