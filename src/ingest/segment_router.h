#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "archive/spill.h"
#include "archive/updater.h"

namespace effarchive {

// Gathers parsed records by segment, and decides when each goes to the archive, within a bound on memory.
//
// Dumps are mostly in order of id, so a segment that gets no more records for a while is stored at once, while it is
// still in the cache. Records that come after that, or that outgrow the bound, wait in a file until the end. So no
// segment is stored more than twice, whatever the order of the input.
class SegmentRouter {
 public:
  // Records of one segment, with the batches that own them.
  struct Bucket {
    SegmentKey key = 0;
    NumberedRecords records;
    std::vector<std::shared_ptr<const RecordBatch>> owners;
    bool must_wait = false;
  };

  SegmentRouter(Archive& archive, std::size_t memory_bytes, int threads);

  // Returns the buckets that are now due. For one thread at a time.
  std::vector<Bucket> Route(std::unique_ptr<RecordBatch> parsed);
  // Stores or spills one. For any number of threads.
  void Deliver(Bucket bucket);
  // Stores all that is left.
  void Finish();

 private:
  struct OpenBucket {
    Bucket bucket;
    // How many records had been routed when it last got some: in all, and from the input that gave them.
    std::int64_t routed = 0, routed_of_input = 0;
    const std::int64_t* input_clock = nullptr;
  };

  // A batch whose memory counts against the bound for as long as it lives.
  std::shared_ptr<const RecordBatch> Track(std::unique_ptr<RecordBatch> batch);

  Updater updater_;
  SpillFile spill_;
  const std::size_t memory_bytes_;
  const std::int64_t patience_;  // Records routed elsewhere, after which a segment is taken to be complete.
  std::atomic<std::size_t> bytes_alive_ = 0;

  std::map<SegmentKey, OpenBucket> open_;
  std::set<SegmentKey> sent_;
  std::unordered_map<std::uint64_t, std::int64_t> routed_by_input_;
  std::int64_t routed_ = 0, last_sweep_ = 0;

  std::mutex spilled_mutex_;
  std::map<SegmentKey, std::vector<SpillFile::Extent>> spilled_;
};

}  // namespace effarchive
