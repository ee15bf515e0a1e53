// What one run held and used.
#pragma once

#include <string_view>

#include "model/rules/runs.h"

namespace effarchive {

// A value with where it came from, or why there is none.
struct Figure {
  Number value;
  std::string_view rule;
  const Record* record = nullptr;  // The one that gave it, or one of those that did.
};

Figure ElapsedSeconds(const Record& run);
Figure AllocatedMemory(const Record& run);
Figure CpuMs(const Run& run);
Figure PeakMemory(const Run& run);
// The two figures of which CpuMs takes the larger.
Figure RowCpuMs(const Run& run);
Figure StepsCpuMs(const Run& run);

// The same for one step, or for an allocation record that carries usage.
Figure CpuMs(const Record& step);
Figure PeakMemory(const Record& step);
Number BytesRead(const Record& step);
Number BytesWritten(const Record& step);

// The sum over the run's steps; else what its own record says.
Number TotalOver(const Run& run, Number (*figure_of)(const Record&));

}  // namespace effarchive
