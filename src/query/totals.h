// What a group of jobs adds up to.
#pragma once

#include <cstdint>

#include "model/job.h"
#include "query/window.h"

namespace effarchive {

// A sum of the values that were known. It is a whole number, so the order of adding cannot change it.
class Sum {
 public:
  void Add(Number value) {
    sum_ += value.OrZero();
    is_known_ |= bool{value};
  }
  void AddProduct(Number a, Number b) {
    sum_ += static_cast<__int128>(a.OrZero()) * b.OrZero();
    is_known_ |= a && b;
  }
  Sum& operator+=(const Sum& other) {
    sum_ += other.sum_;
    is_known_ |= other.is_known_;
    return *this;
  }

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
  Totals& operator+=(const Totals& other);
  // What Add reads.
  static FieldSet Fields();

  Real CpuEfficiency() const { return cpu_ms.PercentOf(measured_core_ms); }
  Real MemoryEfficiency() const { return peak_byte_ms.PercentOf(held_byte_ms); }
  Real TimeEfficiency() const { return limited_elapsed_ms.PercentOf(limit_ms); }
  Real GpuEfficiency() const;
  // The percentage of the core-hours whose CPU use is known.
  Real Coverage() const;
};

}  // namespace effarchive
