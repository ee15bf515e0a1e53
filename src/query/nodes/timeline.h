// One metric of one node over time, and what it comes to over a span.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "archive/series/stretches.h"
#include "query/filter/window.h"

namespace effarchive {

// Those of several spans add up.
struct SampleSum {
  double integral = 0, highest = 0;
  std::int64_t covered_s = 0;
  // Of the samples that lie wholly inside. The others mix in what came before or after.
  double whole_integral = 0;
  std::int64_t whole_s = 0, whole_rows = 0;

  SampleSum& operator+=(const SampleSum& other);
  // Weighted by time. All are unknown without a sample.
  Real Mean() const { return covered_s > 0 ? Real(integral / static_cast<double>(covered_s)) : std::nullopt; }
  Real MeanOfWholeRows() const {
    return whole_s > 0 ? Real(whole_integral / static_cast<double>(whole_s)) : std::nullopt;
  }
  Real Peak() const { return covered_s > 0 ? Real(highest) : std::nullopt; }
  // Whether it can speak for so long a time: three whole samples, and half of it covered.
  bool SpeaksFor(std::int64_t seconds) const { return whole_rows >= 3 && 2 * covered_s >= seconds; }
};

// For each moment the finest sample that has a value; of equally fine ones that disagree, the highest.
class Timeline {
 public:
  // Keeps the samples that touch `span`.
  Timeline(std::span<const Stretch> stretches, Window span);

  SampleSum Over(Window span) const;
  // Without the samples at its ends that mix in what came before or after, unless it has no others.
  Window WholeSamplesOf(Window span) const;

  // The part of a sample that no better one hides.
  struct Interval {
    std::int64_t from, until;
    std::int64_t sample_from, step_s;
    float value;
  };

 private:
  std::vector<Interval> intervals_;
};

}  // namespace effarchive
