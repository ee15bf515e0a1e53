// How the values of one job column are spread.
#pragma once

#include <array>
#include <cmath>
#include <map>
#include <string_view>
#include <vector>

#include "query/group/bins.h"
#include "query/group/grouping.h"
#include "query/group/weighted_values.h"
#include "query/scan/sorted_rows.h"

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
    Real weight_ms;
  };
  Row key;
  std::vector<Bar> bars;  // One for each bin.
  Bar unknown;
  Real median, p95;  // Of the known values, under the same weight.
};

// What the histograms of several groups have in common.
struct Histograms {
  Heading metric;
  Weight weight;
  std::vector<Bin> bins;  // From the lowest that any group fills to the highest.
  std::size_t groups = 0;

  // In jobs or in hours.
  Real AmountOf(const Histogram::Bar& bar) const;
};

// Gathers a column's values during a scan.
class HistogramMaker {
 public:
  // Throws an Error if the column holds text.
  HistogramMaker(const JobSource& source, Window window, GroupKeys keys, const JobColumn& column, Weight weight);

  JobConsumer* consumer() { return &values_; }
  // After the scan. It keeps the `top` groups with the most jobs or hours.
  const Histograms& Finish(std::size_t top);
  // Then gives those, the largest first.
  void Drain(const std::function<void(const Histogram&)>& take);

 private:
  // Until all values are in, the bins are not known. They are then made of slots: days for stamps, else all bins there
  // can be.
  struct Values {
    const HistogramMaker* maker;
    Zone zone;
    WeightedValues known;
    std::int64_t unknown_jobs = 0;
    Sum unknown_ms;

    void Add(std::span<const GroupMember> members);
    void operator+=(Values&& other);
  };

  Row RowOf(Row key, const Values& values) const;
  void ChooseBins();

  const JobColumn& column_;
  std::size_t key_count_, work_memory_;
  Histograms common_;
  std::vector<Bin> slots_;
  BinFinder slot_finder_{slots_};
  Grouping<Values> values_;
  std::optional<SortedRows> rows_;
  std::map<std::int64_t, std::size_t> bin_of_slot_;
  double lowest_ = HUGE_VAL, highest_ = -HUGE_VAL;
};

}  // namespace effarchive
