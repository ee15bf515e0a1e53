// How the values of one job column are spread.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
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

// Gathers a column's values during a scan.
class HistogramMaker : public JobConsumer {
 public:
  // Throws an Error if the column holds text.
  HistogramMaker(const JobSource& source, Window window, GroupKeys keys, const JobColumn& column, Weight weight);
  ~HistogramMaker() override;

  FieldSet fields() const override;
  JobVisitor StartSegment() override;
  Histograms Finish();

 private:
  const JobColumn& column_;
  Weight weight_;
  std::unique_ptr<Grouping<struct ColumnValues>> values_;
};

}  // namespace effarchive
