// Tests on a job's columns, as users write them.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/zone.h"
#include "model/bounds.h"
#include "model/columns.h"

namespace effarchive {

struct Condition {
  const JobColumn* column;
  std::function<bool(const Job&)> holds;
  // Says the same, where it is about a number.
  struct Comparison {
    double least, greatest;  // That equal the operand.
    bool takes_less, takes_equal, takes_greater;

    bool Holds(double value) const {
      return (takes_less & (value < least)) | (takes_greater & (value > greatest)) |
             (takes_equal & (value >= least) & (value <= greatest));
    }
    bool MayHold(NumberSpan values) const {
      const double first = OrNan(values.first), last = OrNan(values.last);
      return Holds(first) || Holds(last) || (takes_equal && first < least && last > greatest);
    }
  };
  std::optional<Comparison> comparison;
};

// `cpu_eff<25`, `elapsed_s>=2h`, `mem_alloc_bytes>64G`, `start>=2025-03-01`, `user!=u1`, `name~^test`.
// A date stands for all of its day, month or year: `start=2025-03-01` and `start<=2025-03-01` take in its evening.
// An unknown value passes no test but `=unknown`. Throws an Error that points at what it cannot read.
Condition ParseCondition(std::string_view text, Zone zone);

// A value in a column's unit: `25%`, `64G`, `90`, `45m`, `1.5d`, `1-02:03:04`.
Real ParseQuantity(std::string_view text, Unit unit);

// Whether a text holds a match of a Perl-style expression. Throws an Error for a malformed one.
std::function<bool(std::string_view)> CompileSearch(const std::string& regular_expression);

}  // namespace effarchive
