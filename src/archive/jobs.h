// The stored jobs, which are a cache of what the rules make of the records.
#pragma once

#include <functional>
#include <span>

#include "archive/codec/borrowed.h"
#include "archive/codec/job_blocks.h"
#include "archive/codec/subtotals.h"
#include "archive/store/archive.h"

namespace effarchive {

// Gives `visit` a segment's jobs in order, a few at a time, with at least `fields` filled in. Their texts go into
// `texts`. It may change only fields that are not stored, and those it must set for every job or for none.
// If the rules have changed since the jobs were stored, they are derived afresh.
void ReadJobs(const Archive& archive, SegmentKey key, FieldSet fields, TextPool& texts,
              const std::function<void(std::span<Job>)>& visit);

// All the archive's jobs, on this thread.
void ForEachStoredJob(const Archive& archive, FieldSet fields, const std::function<void(const Job&)>& visit);

// Whether every segment has these subtotals, by today's rules. Only then may they be read.
bool HasSubtotals(const Archive& archive, MeasureSet wanted = kStoredMeasures);
void ReadSubtotals(const Archive& archive, SegmentKey key, const SubtotalVisitor& visit);

// Replaces a segment's jobs and their subtotals, and notes them in its entry.
class JobsWriter {
 public:
  explicit JobsWriter(Segment& segment);

  // The next in order. Their texts must last until Store.
  void Add(const DerivedJobs& derived);
  void Store(Archive& archive);

 private:
  Segment& segment_;
  Borrowed<JobBlocksEncoder> encoder_;
  Borrowed<SubtotalsEncoder> subtotals_;
};

}  // namespace effarchive
