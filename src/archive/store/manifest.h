// What an archive holds, and where. SQLite does not checksum its pages, so the manifest has a checksum of its own and
// the hash of every block.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "archive/codec/subtotals.h"
#include "archive/store/segment.h"
#include "model/rules/derive.h"

namespace effarchive {

struct Manifest {
  std::int64_t rules_version = kRulesVersion;  // That the stored jobs were derived by.
  SubtotalNames subtotal_names = TodaysSubtotalNames();
  std::string zone;
  std::int64_t last_input = 0;
  std::int64_t rejected_lines = 0;
  std::map<SegmentKey, Segment> segments;
  std::map<std::string, BlockRef, std::less<>> attachments;  // All that is not jobs, by a name such as `ledger/1`.

  // Those that overlap the span, in order.
  std::vector<const Segment*> SegmentsIn(const PlaceSpan& span) const;
  // The one that holds the place, or else the next. There must be one.
  const Segment& FirstSegmentFrom(const Place& place) const;
  std::set<SegmentKey> Keys() const;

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
