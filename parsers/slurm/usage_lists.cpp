#include "parsers/slurm/usage_lists.h"

#include "base/values.h"
#include "parsers/slurm/tres.h"
#include "parsers/text/quick_values.h"
#include "parsers/text/scan.h"

namespace effarchive {
namespace {

[[gnu::always_inline]] inline bool ReadUsedSize(std::string_view text, Number& bytes) {
  bytes = QuickSize(text);
  return bytes || ReadTresValue(text, ParseSize, bytes);
}

}  // namespace

bool ReadUsageIn(std::string_view list, Record& record) {
  bool is_valid = true;
  ForEachItem(list, ',', [&](std::string_view item) {
    if (Consume(item, "cpu=")) {
      record.sum_cpu_ms = QuickDurationMs(item);
      is_valid &= record.sum_cpu_ms || ReadTresValue(item, ParseDurationMs, record.sum_cpu_ms);
    } else if (Consume(item, "mem=")) {
      is_valid &= ReadUsedSize(item, record.sum_rss_bytes);
      record.rounded_cells += IsRoundedSize(item);
    } else if (Consume(item, "fs/disk=")) {
      is_valid &= ReadUsedSize(item, record.sum_read_bytes);
    } else if (Consume(item, "gres/gpumem=")) {
      is_valid &= ReadTresValue(item, ParseSize, record.sum_gpu_mem_bytes);
    } else if (Consume(item, "gres/gpuutil=")) {
      // Before 23.11.7, --units scales it like a size, which loses it.
      record.sum_gpu_peak_milli = ParsePercentMilli(item);
    }
  });
  return is_valid;
}

bool ReadUsageOut(std::string_view list, Record& record) {
  bool is_valid = true;
  ForEachItem(list, ',', [&](std::string_view item) {
    if (Consume(item, "fs/disk=")) is_valid &= ReadUsedSize(item, record.sum_write_bytes);
  });
  return is_valid;
}

}  // namespace effarchive
