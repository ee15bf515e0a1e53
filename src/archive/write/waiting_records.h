// Records that wait until all have come, since it is not yet known which others they will share a segment with.
#pragma once

#include <mutex>
#include <vector>

#include "archive/write/segment_writer.h"
#include "system/spill_file.h"

namespace effarchive {

// Several threads may add to it, and later several may read.
class WaitingRecords {
 public:
  // Some of the records, which are read together.
  struct Pile {
    PlaceSpan span;
    std::int64_t count = 0, weight = 0;
    SpillFile::Extent spilled;
    NumberedRecords held;  // In place of that.
  };

  WaitingRecords(std::filesystem::path folder, std::size_t memory_bytes) : file_(std::move(folder), memory_bytes) {}

  // Either takes at least one record. Spill copies them; those given to Hold must outlast this.
  void Spill(const NumberedRecords& records);
  void Hold(NumberedRecords records);

  const std::vector<Pile>& piles() const { return piles_; }
  // Those of the piles' records that lie in the span. `storage` is empty, and comes to own what had been spilled.
  NumberedRecords Gather(const std::vector<const Pile*>& piles, const PlaceSpan& span, RecordBatch& storage) const;

 private:
  SpillFile file_;
  std::mutex mutex_;
  std::vector<Pile> piles_;
};

}  // namespace effarchive
