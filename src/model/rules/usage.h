// What one run held and used.
#pragma once

#include "model/rules/figure.h"
#include "model/rules/runs.h"

namespace effarchive {

Figure ElapsedSeconds(const Record& run);
Figure AllocatedMemory(const Record& run);
Figure CpuMs(const Run& run);
Figure PeakMemory(const Run& run);
// The two figures of which CpuMs takes the larger.
Figure RowCpuMs(const Run& run);
Figure StepsCpuMs(const Run& run);

// The sum over the run's steps; else what its own record says.
Number BytesRead(const Run& run);
Number BytesWritten(const Run& run);

// The same for one step, or for an allocation record that carries usage.
Figure CpuMs(const Record& step);
Figure PeakMemory(const Record& step);
Number BytesRead(const Record& step);
Number BytesWritten(const Record& step);

}  // namespace effarchive
