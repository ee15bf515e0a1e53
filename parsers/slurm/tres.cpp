#include "parsers/slurm/tres.h"

#include "base/strings.h"
#include "base/values.h"

namespace effarchive {

bool ReadTresValue(std::string_view text, Number (*parse)(std::string_view), Number& value) {
  value = parse(text);
  return value || text == "NONE" || text.ends_with('?');
}

std::optional<Tres> ParseTres(std::string_view list) {
  Tres tres;
  Number typed_gpus = 0;
  bool is_valid = true;
  while (!list.empty()) {
    std::string_view value = TakeUntil(list, ',');
    const std::size_t item_size = value.size();
    const std::string_view name = TakeUntil(value, '=');
    if (name.size() == item_size) return std::nullopt;
    if (EqualsIgnoringCase(name, "cpu")) {
      is_valid &= ReadTresValue(value, ParseCount, tres.cpus);
    } else if (EqualsIgnoringCase(name, "node")) {
      is_valid &= ReadTresValue(value, ParseCount, tres.nodes);
    } else if (EqualsIgnoringCase(name, "billing")) {
      is_valid &= ReadTresValue(value, ParseCount, tres.billing);
    } else if (EqualsIgnoringCase(name, "mem")) {
      is_valid &= ReadTresValue(value, ParseSize, tres.mem_bytes);
      // Memory is kept in MiB, and very old versions print it so, without the unit.
      if (!value.empty() && IsDigit(value.back()) && tres.mem_bytes < 16 * kMiB) tres.mem_bytes = tres.mem_bytes * kMiB;
      tres.is_rounded = IsRoundedSize(value);
    } else if (EqualsIgnoringCase(name, "gres/gpu")) {
      is_valid &= ReadTresValue(value, ParseCount, tres.gpus);
    } else if (EqualsIgnoringCase(name.substr(0, 9), "gres/gpu:")) {
      typed_gpus = typed_gpus + ParseCount(value);
    }
  }
  tres.gpus = tres.gpus.Or(typed_gpus);
  tres.mem_bytes = tres.mem_bytes.IfPositive();
  return is_valid ? std::optional(tres) : std::nullopt;
}

void ApplyAllocatedTres(const Tres& tres, Record& record) {
  record.cpus = record.cpus.Or(tres.cpus);
  record.nodes = tres.nodes.Or(record.nodes);  // The column is rounded from 1,024 nodes up.
  record.gpus = record.gpus.Or(tres.gpus);
  record.billing = tres.billing;
  record.mem_alloc_bytes = tres.mem_bytes;
  record.rounded_cells += tres.is_rounded;
}

Number CountGresGpus(std::string_view list) {
  Number gpus = 0;
  for (std::string_view item : SplitList(list)) {
    item = TakeUntil(item, '(');
    if (!Consume(item, "gres/")) Consume(item, "gres:");
    const std::string_view name = item.substr(0, item.find_first_of(":="));
    if (name != "gpu" && name != "7696487") continue;  // Some versions print the GPU plugin's number for its name.
    gpus = gpus + ParseCount(item.substr(item.find_last_of(":=") + 1)).Or(1);
  }
  return gpus;
}

bool ReadMemoryRequest(std::string_view text, Record& record) {
  if (text.empty() || text.ends_with('?')) return true;
  MemoryScope scope = MemoryScope::kJob;
  if (const char last = ToLower(text.back()); last == 'c' || last == 'n') {
    scope = last == 'c' ? MemoryScope::kPerCpu : MemoryScope::kPerNode;
    text.remove_suffix(1);
  }
  Number bytes = ParseSize(text);
  if (!bytes) return false;
  // Old versions mark "per CPU" in the top bit of 32 bits of MiB, and some print the bit as a part of the number.
  constexpr std::int64_t kPerCpuBit = (std::int64_t{1} << 31) * kMiB;
  if (scope == MemoryScope::kPerNode && bytes >= kPerCpuBit) {
    scope = MemoryScope::kPerCpu;
    bytes = bytes < 2 * kPerCpuBit ? bytes - kPerCpuBit : Number();
  }
  record.req_mem_bytes = bytes.IfPositive();
  if (record.req_mem_bytes) record.req_mem_scope = scope;
  record.rounded_cells += IsRoundedSize(text);
  return true;
}

}  // namespace effarchive
