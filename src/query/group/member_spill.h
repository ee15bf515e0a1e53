// Where the jobs of groups that do not fit in memory wait. All the members of one group go into the same bucket, so
// the buckets can later be added up one at a time.
#pragma once

#include <array>
#include <mutex>

#include "archive/codec/bytes.h"
#include "query/group/group_finder.h"
#include "system/spill_file.h"

namespace effarchive {

class MemberSpill {
 public:
  static constexpr std::size_t kBuckets = 256;
  static constexpr std::size_t BucketOf(std::uint64_t group) { return group >> 56; }

  // What one thread has yet to write.
  struct Buffer {
    std::vector<ByteWriter> buckets;
    std::size_t bytes = 0;
  };

  // Only these fields of a job are kept.
  explicit MemberSpill(FieldSet fields);

  void Add(const GroupMember& member, Buffer& buffer);
  void Flush(Buffer& buffer);
  // After the last Flush. A member lasts for its call only.
  void Read(std::size_t bucket, const std::function<void(const GroupMember&)>& take) const;

 private:
  std::vector<std::size_t> text_offsets_, word_offsets_;
  SpillFile file_{FolderForSpilling(), 0};
  std::mutex mutex_;
  std::array<std::vector<SpillFile::Extent>, kBuckets> extents_;
};

}  // namespace effarchive
