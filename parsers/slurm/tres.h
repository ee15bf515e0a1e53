// Slurm's trackable resources: lists such as `billing=8,cpu=8,gres/gpu=2,mem=64G,node=1`.
#pragma once

#include <optional>
#include <string_view>

#include "model/record.h"

namespace effarchive {

// What an AllocTRES or ReqTRES list holds. A list that names no GPU holds none.
struct Tres {
  Number cpus, nodes, gpus, billing, mem_bytes;
  bool is_rounded = false;
};

// Stores a list item's value, and is false if it cannot be read. Slurm prints NONE for no value, and a `?` after one
// that is out of range.
bool ReadTresValue(std::string_view text, Number (*parse)(std::string_view), Number& value);

// Nothing if a value that is needed cannot be read.
std::optional<Tres> ParseTres(std::string_view list);

// Fills the fields of `record` that its source gave no column for.
void ApplyAllocatedTres(const Tres& tres, Record& record);

// GPUs in a list of generic resources: `gpu:2`, `gpu:a100:2,mic:1`, `gres/gpu:2`, `gpu:a100:1(IDX:0)`.
Number CountGresGpus(std::string_view list);

// Reads `4000Mc` (per CPU), `64Gn` (per node) or `64G` (per job). Zero, which means "all" or "not tracked", and junk
// ending in `?` leave it unknown. False if it cannot be read.
bool ReadMemoryRequest(std::string_view text, Record& record);

}  // namespace effarchive
