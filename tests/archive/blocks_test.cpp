#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <random>

#include "archive/codec/bytes.h"
#include "archive/codec/record_block.h"
#include "archive/records.h"
#include "archive/store/archive.h"
#include "archive/store/old_manifest.h"
#include "archive/write/waiting_records.h"
#include "model/record.h"
#include "support/scratch.h"

namespace effarchive {
namespace {

// Every member gets unknown, small, shifted, negative and extreme values.
void FillAtRandom(RecordBatch& batch, std::uint64_t seed, std::size_t count) {
  std::mt19937_64 random(seed);
  const auto number = [&]() -> Number {
    const auto bits = static_cast<std::int64_t>(random());
    return std::array<Number, 6>{
        Number(), 0, bits % 100, bits % 100 * 1024, bits | 1, INT64_MAX}[random() % (1 + seed % 6)];
  };
  const auto text = [&] {
    return batch.texts.Intern(std::array{"", "", "batch", "extern", "0", "größe\n"}[random() % 6]);
  };
  for (std::size_t i = 0; i < count; ++i) {
    Record& record = batch.records.emplace_back();
    record.id = {number(), static_cast<IdForm>(random() % 6), number()};
    record.source = static_cast<Source>(random() % kSources.size());
    record.state = static_cast<State>(random() % 16);
    record.req_mem_scope = static_cast<MemoryScope>(random() % 3);
    record.rounded_cells = random() % 4;
    record.id.range = text();
    kForEachRecordField([&]<class Type, class Owner>(Type Owner::*member, FieldRow) {
      if constexpr (std::is_same_v<Type, Text>) {
        record.*member = text();
      } else {
        record.*member = number();
      }
    });
  }
}

// One encoder serves all tests, as it does all of a thread's segments.
std::string Encode(const RecordBatch& batch) {
  static RecordBlockEncoder encoder;
  encoder.Start();
  for (const Record& record : batch.records) encoder.Add({&record});
  return encoder.Finish();
}

RC_GTEST_PROP(RecordBlock, GivesBackEveryField, (std::uint64_t seed)) {
  RecordBatch original, decoded;
  FillAtRandom(original, seed, seed % 600);
  DecodeRecordBlock(Encode(original), original.records.size(), decoded);
  std::ranges::sort(original.records);
  std::ranges::sort(decoded.records);
  RC_ASSERT(original.records == decoded.records);
}

TEST(RecordBlock, OneThatIsCutShortIsRefused) {
  RecordBatch original;
  FillAtRandom(original, 5, 10);
  const std::string block = Encode(original);
  for (std::size_t size = 0; size < block.size(); size += 97) {
    RecordBatch decoded;
    EXPECT_THROW(DecodeRecordBlock(block.substr(0, size), original.records.size(), decoded), NewerError) << size;
  }
}

TEST(RecordBlock, TakesNoMemoryForACountThatTheManifestDoesNotBearOut) {
  ByteWriter block;
  block.Varint(4'000'000);
  block.Raw(std::string(1000, '\0'));
  RecordBatch decoded;
  EXPECT_THROW(DecodeRecordBlock(block.bytes(), 10, decoded), NewerError);
  EXPECT_EQ(decoded.records.capacity(), 0);
}

TEST(WaitingRecords, GiveBackEveryFieldFromMemoryAndFromAFileThatHasNoName) {
  const testing::Scratch scratch;
  RecordBatch original, storage;
  FillAtRandom(original, 5, 1000);
  for (Record& record : original.records) record.id.number = &record - original.records.data();
  NumberedRecords all;
  for (const Record& record : original.records) all.push_back(NumberedRecord::Of(record));
  WaitingRecords waiting(scratch.folder(), 100 * kKiB);
  waiting.Spill(all);
  std::vector<const WaitingRecords::Pile*> piles;
  for (const WaitingRecords::Pile& pile : waiting.piles()) piles.push_back(&pile);
  EXPECT_GT(piles.back()->spilled.offset, 100 * kKiB);
  EXPECT_EQ(waiting.Gather(piles, PlaceSpan::OfNumbers(10, 989), storage).size(), 980);
  EXPECT_TRUE(std::ranges::equal(storage.records, std::span(original.records).subspan(10, 980)));
  EXPECT_TRUE(std::filesystem::is_empty(scratch.folder()));
}

TEST(JobSchemas, StoreEveryMemberUpToThoseWorkedOutOnDemand) {
  FieldSet stored;
  for (const Schema& schema : JobSchemas()) {
    for (const StoredColumn& column : schema) stored.AddBytes(column.offset, 1);
  }
  for (std::size_t offset = 0; offset < kStoredBytesOfJob; ++offset) EXPECT_TRUE(stored.HasByte(offset)) << offset;
}

TEST(Archive, ChangesNothingWithoutCommitAndNoticesDamage) {
  const testing::Scratch scratch;
  const ArchiveOptions options{.file = scratch / "a.db", .zone = "UTC"};
  {
    Archive archive(options, Access::kCreate);
    archive.WriteAttachment("note", "kept as it is");
    archive.Commit();
  }
  Archive(options, Access::kWrite).WriteAttachment("note", "never committed");
  EXPECT_EQ(Archive(options, Access::kRead).ReadAttachment("note"), "kept as it is");

  std::string bytes = scratch.Read("a.db");
  bytes[bytes.find("kept as")] ^= 1;
  scratch.Write("a.db", bytes);
  EXPECT_THROW(Archive(options, Access::kRead).ReadAttachment("note"), DamageError);

  constexpr std::size_t kUserVersionLastByte = 63;
  bytes[kUserVersionLastByte] = 9;
  scratch.Write("a.db", bytes);
  EXPECT_THAT([&] { Archive(options, Access::kRead); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("format version 9")));
}

TEST(OldManifests, RefuseASegmentBeyondAnyId) {
  ByteWriter out;
  out.Fields(std::int64_t{1}, std::string("UTC"), std::int64_t{0}, std::int64_t{0});
  out.Varint(1);
  out.Varint(std::uint64_t{1} << 55U);
  out.Raw(std::string(100, '\0'));
  ByteReader in(out.bytes());
  EXPECT_THAT([&] { DecodeOldManifest(in); }, ::testing::ThrowsMessage<Error>(::testing::HasSubstr("beyond any")));
}

}  // namespace
}  // namespace effarchive
