// What a job used on each of its nodes and GPUs, as jobstats and its kin measure it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/number.h"
#include "base/text.h"

namespace effarchive {

struct GpuUsage {
  std::string index;  // As the node numbers it.
  Number eff_milli;   // Averaged over time.
  Number mem_peak_bytes, mem_total_bytes;
  Number mem_eff_milli;  // Only where the source prints no sizes.
};

struct NodeUsage {
  std::string host;
  Number cpus, cpu_ms, mem_peak_bytes, mem_alloc_bytes;
  Number cpu_eff_milli, mem_eff_milli;  // Only where the source prints no times or sizes.
  std::vector<GpuUsage> gpus;
};

// Records and jobs carry these as one text. Hosts and indexes hold no blanks.
Text EncodeNodeUsage(std::span<const NodeUsage> nodes, TextPool& texts);
std::vector<NodeUsage> DecodeNodeUsage(Text encoded);

}  // namespace effarchive
