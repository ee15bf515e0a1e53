// From inputs through parsers to the archive, on all threads.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "archive/ledger.h"
#include "archive/store/archive.h"
#include "archive/write/segment_router.h"
#include "parsers/parser.h"

namespace effarchive {

struct IngestOptions {
  ParseOptions parse;
  std::string cluster;     // For records that name none.
  bool is_strict = false;  // A line that cannot be read refuses its input.

  // Neither changes the result.
  std::size_t chunk_size = 512 * kKiB;
  std::size_t memory_bytes = SegmentRouter::kMemoryBytes;
};

struct IngestProgress {
  std::int64_t inputs_done, inputs;
  std::int64_t bytes_done, bytes;  // Of the inputs opened so far; `bytes` is 0 for a pipe.
};

// The inputs to which one message applies.
struct InputsConcerned {
  InputId first = 0;
  std::string first_path;
  std::int64_t count = 0;
};

struct IngestSummary {
  std::int64_t inputs = 0, records = 0, rejected_lines = 0;  // That were read.
  std::map<InputId, LedgerEntry> first_with_rejections;
  std::int64_t unchanged_inputs = 0;  // In folders, and read by an earlier ingest.
  std::map<std::string, InputsConcerned> skipped, warnings;
  std::int64_t steps = 0, series = 0;
};

// Adds the files, folders or `-` to the archive's transaction, which the caller commits. An input that is refused
// throws an Error that names it. `on_progress` is called by one thread at a time.
IngestSummary Ingest(Archive& archive, std::span<const std::string> names, IngestOptions options,
                     const std::function<void(const IngestProgress&)>& on_progress = {});

}  // namespace effarchive
