// How the values of one job column are spread.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "model/sum.h"
#include "query/group/bins.h"
#include "query/group/grouping.h"

namespace effarchive {

// What each job counts for. Hours are those in the window.
enum class Weight : std::uint8_t { kJobs, kCoreHours, kGpuHours };
inline constexpr std::array<std::string_view, 3> kWeightNames{"jobs", "core_hours", "gpu_hours"};
// By its column's name. Throws an Error for any other.
Weight ParseWeight(std::string_view name);
Heading HeadingOf(Weight weight);

struct Histogram {
  struct Bar {
    std::int64_t jobs = 0;
    Sum weight_ms;
  };
  std::vector<Bar> bars;  // One for each bin.
  Bar unknown;
  Real median, p95;  // Of the known values, under the same weight.
};

struct Histograms {
  Heading metric;
  Weight weight;
  std::vector<Bin> bins;  // The same for every group, from the lowest that is filled to the highest.
  std::map<Row, Histogram> groups;

  // In jobs or in hours.
  Real AmountOf(const Histogram::Bar& bar) const;
};

// An accumulator for a Grouping.
struct ColumnValues {
  struct Weighted {
    double value;
    Number weight_ms;
  };

  const JobColumn* column;
  Weight weight;
  Zone zone;
  std::vector<Weighted> known;
  Histogram::Bar unknown;

  void Add(const Job& job, const Share& share) {
    const Number weight_ms = weight == Weight::kGpuHours ? share.gpu_ms : share.core_ms;
    if (weight == Weight::kGpuHours && job.gpus <= 0) return;
    if (const Real value = AsReal(ReadCell(*column, job, zone))) {
      known.push_back({*value, weight_ms});
    } else {
      ++unknown.jobs;
      unknown.weight_ms += weight_ms;
    }
  }

  void operator+=(const ColumnValues& other) {
    known.insert(known.end(), other.known.begin(), other.known.end());
    unknown.jobs += other.unknown.jobs;
    unknown.weight_ms += other.unknown.weight_ms;
  }
};

// Gathers a column's values during a scan.
class HistogramMaker : public Grouping<ColumnValues> {
 public:
  // Throws an Error if the column holds text.
  HistogramMaker(const JobSource& source, Window window, GroupKeys keys, const JobColumn& column, Weight weight);
  Histograms Finish();
};

}  // namespace effarchive
