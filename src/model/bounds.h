// The least and the greatest of some figures over a segment's jobs. With them a filter can pass over the segment.
#pragma once

#include <algorithm>
#include <array>

#include "model/job.h"

namespace effarchive {

// Both ends are included. It is empty at first.
struct NumberSpan {
  Number first, last;

  void Add(Number number) { *this = {MinKnown(first, number), std::max(last, number)}; }
  bool IsEmpty() const { return !first || first > last; }
  bool Holds(Number number) const { return Overlaps({number, number}); }
  bool Overlaps(NumberSpan other) const { return !Within(other).IsEmpty(); }
  NumberSpan Within(NumberSpan other) const {
    return first && other.first ? NumberSpan{std::max(first, other.first), std::min(last, other.last)} : NumberSpan();
  }
  friend bool operator==(NumberSpan, NumberSpan) = default;
};

// Archives keep their bounds in this order.
inline constexpr auto kBoundedFields =
    std::to_array<Number Job::*>({&Job::submit, &Job::start, &Job::end, &Job::wait_s, &Job::elapsed_s, &Job::attempts,
                                  &Job::nodes, &Job::cpus, &Job::gpus, &Job::mem_alloc_bytes, &Job::mem_peak_bytes});

using Bounds = std::array<NumberSpan, kBoundedFields.size()>;

inline void Widen(Bounds& bounds, std::span<const Job> jobs) {
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    NumberSpan span = bounds[i];
    for (const Job& job : jobs) span.Add(job.*kBoundedFields[i]);
    bounds[i] = span;
  }
}

}  // namespace effarchive
