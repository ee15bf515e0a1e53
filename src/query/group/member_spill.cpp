#include "query/group/member_spill.h"

#include <bit>
#include <cstring>

#include "base/strings.h"

namespace effarchive {
namespace {

// For a ByteWriter and a ByteReader alike.
void CodeMember(auto& coder, auto& member) {
  auto& share = member.share;
  coder.Fields(member.group, member.period.since, member.period.until, share.elapsed_ms, share.core_ms, share.gpu_ms,
               share.cpu_ms, share.measured_core_ms, share.earlier_core_ms, share.is_repeat, share.is_previous);
}

}  // namespace

MemberSpill::MemberSpill(FieldSet fields) {
  FieldSet texts = FieldSet().AddBytes(OffsetIn<Job>(&Job::id) + OffsetIn<JobId>(&JobId::range), sizeof(Text));
  kForEachJobField([&]<class Type, class Owner>(Type Owner::*member, FieldRow) {
    if constexpr (std::is_same_v<Type, Text>) texts |= member;
  });
  for (std::size_t offset = 0; offset < sizeof(Job); offset += sizeof(std::uint64_t)) {
    if (fields.HasByte(offset)) (texts.HasByte(offset) ? text_offsets_ : word_offsets_).push_back(offset);
  }
}

void MemberSpill::Add(const GroupMember& member, Buffer& buffer) {
  constexpr std::size_t kBufferBytes = 2 * kMiB;
  buffer.buckets.resize(kBuckets);
  ByteWriter& out = buffer.buckets[BucketOf(member.group)];
  const std::size_t before = out.bytes().size();
  const char* job = reinterpret_cast<const char*>(member.job);
  CodeMember(out, member);
  for (const std::size_t offset : text_offsets_) out.String(reinterpret_cast<const Text*>(job + offset)->view());
  // A Number has its highest bit set, which would make every varint long.
  for (const std::size_t offset : word_offsets_) out.Varint(std::rotl(LoadWord<std::uint64_t>(job + offset), 1));
  buffer.bytes += out.bytes().size() - before;
  if (buffer.bytes >= kBufferBytes) Flush(buffer);
}

void MemberSpill::Flush(Buffer& buffer) {
  for (std::size_t i = 0; i < buffer.buckets.size(); ++i) {
    if (buffer.buckets[i].bytes().empty()) continue;
    const SpillFile::Extent extent = file_.Write(buffer.buckets[i].Take());
    const std::lock_guard lock(mutex_);
    extents_.at(i).push_back(extent);
  }
  buffer = {};
}

void MemberSpill::Read(std::size_t bucket, const std::function<void(const GroupMember&)>& take) const {
  Job job;
  GroupMember member{&job};
  char* bytes = reinterpret_cast<char*>(&job);
  for (const SpillFile::Extent extent : extents_.at(bucket)) {
    const std::string stored = file_.Read(extent);
    TextPool texts;
    for (ByteReader in(stored); !in.empty(); take(member)) {
      CodeMember(in, member);
      for (const std::size_t offset : text_offsets_)
        *reinterpret_cast<Text*>(bytes + offset) = texts.Store(in.String());
      for (const std::size_t offset : word_offsets_) {
        const std::uint64_t word = std::rotr(in.Varint(), 1);
        std::memcpy(bytes + offset, &word, sizeof word);
      }
    }
  }
}

}  // namespace effarchive
