#pragma once

#include <mutex>
#include <set>

#include "archive/segment_writer.h"
#include "archive/store/archive.h"

namespace effarchive {

// Changes an archive's records, and keeps its jobs in step with them. Several threads may work on different segments.
class Updater {
 public:
  explicit Updater(Archive& archive) : archive_(archive), before_(archive.manifest()) {}

  // Unites `records`, which all belong to the segment, with those stored.
  void Add(SegmentKey key, NumberedRecords records);
  // Stores `records` in place of the segment's.
  void Replace(SegmentKey key, NumberedRecords records);

  // Derives again the jobs that changes in other segments, or new rules, bear on. Call it last, before Commit.
  void Finish();

 private:
  Archive& archive_;
  const Manifest before_;
  std::mutex mutex_;
  std::set<SegmentKey> changed_;
};

}  // namespace effarchive
