#pragma once

#include <cstdint>
#include <vector>

#include "base/number.h"
#include "base/text.h"
#include "model/job_id.h"
#include "model/source.h"
#include "model/state.h"

namespace effarchive {

// What a memory request applies to. The archive stores these numbers.
enum class MemoryScope : std::uint8_t { kJob, kPerCpu, kPerNode };

// What one source says about one run of a job (an allocation) or about one of its steps, with nothing worked out
// from other records. Stamps are seconds since the epoch. A field added here goes into model/record_fields.h too.
struct Record {
  JobId id;
  Number raw_id;  // Slurm's JobIDRaw. For IdForm::kRaw it equals id.number.
  Text step;      // `batch`, `extern`, `0`; `?1`, `?2` where the source cut the name off. Empty for an allocation.
  Source source = Source::kSacct;
  State state = State::kUnknown;
  MemoryScope req_mem_scope = MemoryScope::kJob;
  std::uint8_t rounded_cells = 0;  // How many of its sizes were printed as rounded decimals.

  Text cluster, user, group, account, partition, qos, name, node_list;
  Number submit, eligible, start, end;
  Number elapsed_s, time_limit_s;
  Number exit_code, exit_signal;

  // Held, for the whole job or step.
  Number nodes, cpus, tasks, gpus, billing, mem_alloc_bytes;
  Number req_mem_bytes;
  Text req_tres, alloc_tres;

  // Used. `ave_`, `min_` and `max_` run over a step's tasks, and `sum_` is sampled per task and added up.
  Number cpu_ms, user_cpu_ms, system_cpu_ms, sum_cpu_ms, ave_cpu_ms, min_cpu_ms;
  Number sum_rss_bytes, ave_rss_bytes, max_rss_bytes;  // A source's peak for a whole job is its sum_rss_bytes.
  Number sum_read_bytes, ave_read_bytes, max_read_bytes;
  Number sum_write_bytes, ave_write_bytes, max_write_bytes;
  Number sum_gpu_peak_milli, sum_gpu_mem_bytes;
  Number energy_joules;

  Text node_usage;  // See model/node_usage.h.
  Text notes;       // Rare facts: see model/notes.h.
  Text output;      // The path of the job's log.
  Text inputs;      // The inputs that held this record: see model/input_set.h. Parsers leave it empty.

  bool IsStep() const { return static_cast<bool>(step); }
  friend auto operator<=>(const Record&, const Record&) = default;
};

// Has the processor fetch a record that will soon be wanted. Most are far out of its cache.
inline void Prefetch(const Record* record) {
  constexpr std::size_t kCacheLine = 64;
  for (std::size_t byte = 0; byte < sizeof(Record); byte += kCacheLine)
    __builtin_prefetch(reinterpret_cast<const char*>(record) + byte);
}

// Records, with the pool that owns their texts.
struct RecordBatch {
  TextPool texts;
  std::vector<Record> records;
};

}  // namespace effarchive
