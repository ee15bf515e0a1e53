// An archive's records lie in order of place, and are cut into segments that are small enough to be held whole.
#pragma once

#include <array>
#include <cstdint>

#include "archive/codec/schema.h"
#include "model/bounds.h"
#include "model/place.h"
#include "model/rules/runs.h"

namespace effarchive {

struct BlockRef {
  std::int64_t row = 0;  // 0 for none.
  std::uint64_t hash = 0;
};

// A measure of the memory that a record takes to work with. An allocation brings a job with it.
inline std::int64_t WeightOf(const Record& record) {
  constexpr std::int64_t kOfStep = 1, kOfAllocation = 3;
  return (record.IsStep() ? kOfStep : kOfAllocation) + record.node_usage.view().size() / sizeof(Record);
}

// Room for 8,192 jobs with three steps each. Only the records of a single place can make a segment much heavier.
inline constexpr std::int64_t kSegmentWeight = 49'152;
// Past this, other threads wait.
inline constexpr std::int64_t kHeavyWeight = 4 * kSegmentWeight;

// The first place of its span.
using SegmentKey = Place;

struct Segment {
  // No two overlap. It ends within an id only where the id's steps may go on in the next.
  PlaceSpan span;
  BlockRef records;
  std::int64_t record_count = 0, weight = 0;
  // What tells whether records in other segments bear on its jobs: see links.h.
  NumberSpan raw_ids;   // Of all its records. A plain id is one.
  NumberSpan raw_only;  // Of those that have no other id.
  bool has_range_of_first_number = false;

  // The jobs of the ids that begin in it.
  std::array<BlockRef, kJobBlocks> jobs;
  BlockRef subtotals;  // None in format 1.
  std::int64_t job_count = 0, undated_jobs = 0;
  Number first_moment, last_moment;
  Doubts doubts;
  Bounds bounds;

  SegmentKey key() const { return span.first; }
};

// For a ByteWriter and a ByteReader alike.
void CodeSpan(auto& coder, auto& span) {
  for (auto* place : {&span.first, &span.last}) coder.Fields(place->number, place->task, place->step);
}

void ForEachBlockOf(auto& segment, auto visit) {
  visit(segment.records);
  for (auto& block : segment.jobs) visit(block);
  visit(segment.subtotals);
}

}  // namespace effarchive
