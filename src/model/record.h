#pragma once

#include <cstdint>
#include <vector>

#include "model/common_fields.h"
#include "model/job_id.h"
#include "model/source.h"
#include "model/state.h"

namespace effarchive {

// What a memory request applies to. The archive stores these numbers.
enum class MemoryScope : std::uint8_t { kJob, kPerCpu, kPerNode };

// What one source says about one run of a job (an allocation) or about one of its steps, with nothing worked out
// from other records. Stamps are seconds since the epoch.
struct Record : CommonFields {
  JobId id;
  Number raw_id;  // Slurm's JobIDRaw. For IdForm::kRaw it equals id.number.
  Text step;      // `batch`, `extern`, `0`; `?1`, `?2` where the source cut the name off. Empty for an allocation.
  Source source = Source::kSacct;
  State state = State::kUnknown;
  MemoryScope req_mem_scope = MemoryScope::kJob;
  std::uint8_t rounded_cells = 0;  // How many of its sizes were printed as rounded decimals.

  Number submit, eligible, start, end, elapsed_s, exit_signal;

  // Held, for the whole job or step.
  Number tasks, mem_alloc_bytes, req_mem_bytes;
  Text req_tres, alloc_tres;

  // Used. `ave_`, `min_` and `max_` run over a step's tasks, and `sum_` is sampled per task and added up.
  Number cpu_ms, user_cpu_ms, system_cpu_ms, sum_cpu_ms, ave_cpu_ms, min_cpu_ms;
  Number sum_rss_bytes, ave_rss_bytes, max_rss_bytes;  // A source's peak for a whole job is its sum_rss_bytes.
  Number sum_read_bytes, ave_read_bytes, max_read_bytes;
  Number sum_write_bytes, ave_write_bytes, max_write_bytes;
  Number sum_gpu_peak_milli, sum_gpu_mem_bytes;

  Text node_usage;  // See model/node_usage.h.
  Text notes;       // Rare facts: see model/notes.h.
  Text inputs;      // The inputs that held this record: see model/input_set.h. Parsers leave it empty.

  bool IsStep() const { return static_cast<bool>(step); }
  friend auto operator<=>(const Record&, const Record&) = default;
};

inline constexpr auto kForEachRecordField = [](auto field) {
  using enum Fold;
  kForEachCommonField(field);
  field(&Record::raw_id, {"raw_id", kLabel});
  field(&Record::submit, {"submit", kLabel});
  field(&Record::eligible, {"eligible", kLabel});
  field(&Record::start, {"start", kLabel});
  field(&Record::end, {"end", kLabel});
  field(&Record::elapsed_s, {"elapsed_s", kLabel});
  field(&Record::exit_signal, {"exit_signal", kLabel});
  field(&Record::tasks, {"tasks", kHeld});
  field(&Record::mem_alloc_bytes, {"mem_alloc_bytes", kHeld});
  field(&Record::req_mem_bytes, {"req_mem_bytes", kHeld});
  field(&Record::req_tres, {"req_tres", kHeld});
  field(&Record::alloc_tres, {"alloc_tres", kHeld});
  field(&Record::cpu_ms, {"cpu_ms", kUsed});
  field(&Record::user_cpu_ms, {"user_cpu_ms", kUsed});
  field(&Record::system_cpu_ms, {"system_cpu_ms", kUsed});
  field(&Record::sum_cpu_ms, {"sum_cpu_ms", kUsed});
  field(&Record::ave_cpu_ms, {"ave_cpu_ms", kUsed});
  field(&Record::min_cpu_ms, {"min_cpu_ms", kUsed});
  field(&Record::sum_rss_bytes, {"sum_rss_bytes", kUsed});
  field(&Record::ave_rss_bytes, {"ave_rss_bytes", kUsed});
  field(&Record::max_rss_bytes, {"max_rss_bytes", kUsed});
  field(&Record::sum_read_bytes, {"sum_read_bytes", kUsed});
  field(&Record::ave_read_bytes, {"ave_read_bytes", kUsed});
  field(&Record::max_read_bytes, {"max_read_bytes", kUsed});
  field(&Record::sum_write_bytes, {"sum_write_bytes", kUsed});
  field(&Record::ave_write_bytes, {"ave_write_bytes", kUsed});
  field(&Record::max_write_bytes, {"max_write_bytes", kUsed});
  field(&Record::sum_gpu_peak_milli, {"sum_gpu_peak_milli", kUsed});
  field(&Record::sum_gpu_mem_bytes, {"sum_gpu_mem_bytes", kUsed});
  field(&Record::node_usage, {"node_usage", kUsed});
  field(&Record::step, {"step", kByRule});
  field(&Record::notes, {"notes", kByRule});
  field(&Record::inputs, {"inputs", kByRule});
};
// The id and the word of small enumerations are the rest.
static_assert(BytesDeclaredBy(kForEachRecordField) + sizeof(JobId) + 8 == sizeof(Record), "each member needs its row");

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

  // Adds a copy that owes nothing to the pool of the original.
  Record& Add(const Record& record) { return InternTexts(records.emplace_back(record), kForEachRecordField, texts); }
};

}  // namespace effarchive
