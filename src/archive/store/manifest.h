// What an archive holds, and where. SQLite does not checksum its pages, so the manifest has a checksum of its own and
// the hash of every block.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "archive/codec/schema.h"
#include "archive/codec/subtotals.h"
#include "model/rules/derive.h"

namespace effarchive {

struct BlockRef {
  std::int64_t row = 0;  // 0 for none.
  std::uint64_t hash = 0;
};

// Jobs are kept by ranges of their shown id's leading number, so that all the records of one are in one place.
using SegmentKey = std::int64_t;
inline constexpr std::int64_t kNumbersPerSegment = 8192;
constexpr SegmentKey SegmentOf(Number job_number) { return *job_number / kNumbersPerSegment; }
constexpr NumberSpan NumbersOf(SegmentKey key) {
  return {key * kNumbersPerSegment, (key + 1) * kNumbersPerSegment - 1};
}

struct Segment {
  BlockRef records;
  std::int64_t record_count = 0;
  // The index between raw and shown ids: whether any record has only a raw id, and the span of the raw ids of this
  // segment's jobs that lie in other segments.
  bool has_raw_only = false;
  Number first_foreign_raw, last_foreign_raw;

  std::array<BlockRef, kJobBlocks> jobs;
  BlockRef subtotals;  // None in format 1.
  std::int64_t job_count = 0, undated_jobs = 0;
  Number first_moment, last_moment;
  Doubts doubts;

  bool MayHoldRawIn(NumberSpan numbers) const {
    return last_foreign_raw >= numbers.first && first_foreign_raw <= numbers.last;
  }
};

struct Manifest {
  std::int64_t rules_version = kRulesVersion;  // That the stored jobs were derived by.
  SubtotalNames subtotal_names = TodaysSubtotalNames();
  std::string zone;
  std::int64_t last_input = 0;
  std::int64_t rejected_lines = 0;
  std::map<SegmentKey, Segment> segments;
  std::map<std::string, BlockRef, std::less<>> attachments;  // All that is not jobs, by a name such as `ledger/1`.

  std::int64_t CountJobs() const;
  std::int64_t CountUndatedJobs() const;
  Doubts SumDoubts() const;
  // Of all jobs; unknown if none is dated.
  Number FirstMoment() const;
  Number LastMoment() const;
};

std::string EncodeManifest(const Manifest& manifest);
// Whether it passes its checksum.
bool IsSoundManifest(std::string_view bytes);
// Throws a DamageError or a NewerError.
Manifest DecodeManifest(std::string_view bytes);

}  // namespace effarchive
