#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <vector>

#include "archive/write/updater.h"

namespace effarchive {

// Gathers records by the Updater's territories, and decides when each goes to the archive, within a bound on memory.
//
// Dumps are mostly in order of id, so a territory that gets no more records for a while is stored at once, while it is
// still in the cache. Records that come after that, that outgrow the bound, or that are too few for a segment, wait in
// a file beside the archive until the end.
class SegmentRouter {
 public:
  // Records of one territory, with the batches that own them.
  struct Bucket {
    PlaceSpan territory;
    NumberedRecords records;
    std::vector<std::shared_ptr<const RecordBatch>> owners;
    bool must_wait = false;
  };

  // `memory_bytes` is for the records that are being gathered. Past eight threads they get more.
  static constexpr std::size_t kMemoryBytes = 64 * kMiB;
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
  WaitingRecords waiting_;
  const std::size_t memory_bytes_;
  const std::int64_t patience_;  // Records routed elsewhere, after which a territory is taken to be complete.
  std::atomic<std::size_t> bytes_alive_ = 0;

  // By their territories' first places.
  std::map<Place, OpenBucket> open_;
  std::set<Place> sent_;
  std::unordered_map<std::uint64_t, std::int64_t> routed_by_input_;
  std::int64_t routed_ = 0, last_sweep_ = 0;
};

}  // namespace effarchive
