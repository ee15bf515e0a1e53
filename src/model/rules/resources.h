// What a run's lists of trackable resources say beyond its CPUs, memory and nodes.
#pragma once

#include <string_view>

#include "base/strings.h"
#include "model/rules/runs.h"

namespace effarchive {

// Most lists name only billing, cpu, mem and node. Unlike gres and energy, none of those has an r.
inline bool HasRareResources(Text list) { return Contains(list.view(), "r"); }

// `a100`, or `a100+l40` for a mixture. Not every source names it.
Text GpuType(const Run& run, TextPool& texts);

// For a run without a GPU of its own: `shard` or `mps` if it held such a share of one, and `shared` if it was only seen
// to use one. Else empty.
std::string_view GpuShareOf(const Run& run);

// The highest gres/gpuutil for each GPU, by a record of the run or of one of its steps.
Number PeakPerGpu(const Record& record, const Record& run);
// The highest of its steps, or else of a summary of the whole run.
Number GpuPeakMilli(const Run& run);

Number EnergyJoules(const Record& run);

}  // namespace effarchive
