// The archive's decoders. In an archive a checksum stands before them, but they must not rely on that.

#include <array>

#include "archive/codec/job_blocks.h"
#include "archive/codec/record_block.h"
#include "archive/codec/subtotals.h"
#include "archive/series/stretches.h"
#include "archive/store/manifest.h"
#include "fuzz/targets.h"
#include "model/rules/derive.h"

namespace effarchive::testing {
namespace {

RecordList SortedRecords(const RecordBatch& batch) {
  RecordList list;
  for (const Record& record : batch.records) list.push_back(&record);
  SortRecords(list);
  return list;
}

std::string EncodeRecords(const RecordBatch& batch) {
  static RecordBlockEncoder encoder;
  encoder.Start();
  encoder.Add(SortedRecords(batch));
  return encoder.Finish();
}

// The first byte says which kind of block the rest is.
enum class BlockKind : char { kRecords = 'r', kJobs = 'j', kSubtotals = 't', kSeries = 's', kManifest = 'm' };

void DecodeAndRewriteRecords(std::string_view block) {
  RecordBatch batch;
  DecodeRecordBlock(block, ByteReader(block).Varint() % 1000, batch);
  EncodeRecords(batch);
}

void DecodeJobs(std::string_view joined) {
  ByteReader in(joined);
  JobBlocks blocks;
  for (std::string& block : blocks) block = in.String();
  TextPool texts;
  const std::size_t count = ByteReader(blocks.front()).Varint();
  DecodeJobBlocks(blocks, count % 1000, FieldSet::All(), texts, [](std::span<Job>) {});
}

std::string WithChecksum(std::string_view body) {
  ByteWriter out;
  out.Varint(Hash(body));
  out.Raw(body);
  return out.Take();
}

void FuzzBlock(std::string_view bytes) {
  if (bytes.empty()) return;
  switch (static_cast<BlockKind>(bytes.front())) {
    case BlockKind::kRecords:
      return DecodeAndRewriteRecords(bytes.substr(1));
    case BlockKind::kJobs:
      return DecodeJobs(bytes.substr(1));
    case BlockKind::kSubtotals:
      return DecodeSubtotals(bytes.substr(1), TodaysSubtotalNames(),
                             [](std::string_view, std::string_view, const Totals&) {});
    case BlockKind::kSeries:
      DecodeStretches(bytes.substr(1));
      return;
    case BlockKind::kManifest:
      DecodeManifest(WithChecksum(bytes.substr(1)));
  }
}

std::vector<std::string> BlockSeeds() {
  RecordBatch batch;
  for (std::int64_t number = 1; number <= 70; ++number) {
    Record record{.id = {number}, .state = State::kCompleted, .start = number * kHour, .elapsed_s = 90};
    record.cpus = 4;
    record.user = batch.texts.Intern(number % 3 == 0 ? "u1" : "u2");
    batch.records.push_back(record);
    record.step = batch.texts.Intern(number % 2 == 0 ? "batch" : "0");
    record.cpu_ms = number * 977;
    batch.records.push_back(record);
  }
  const DerivedJobs derived = DeriveJobs(SortedRecords(batch), batch.texts);
  SubtotalsEncoder subtotals;
  subtotals.Add(derived.jobs);
  JobBlocksEncoder encoder;
  encoder.Add(derived.jobs);
  ByteWriter jobs;
  for (const std::string& block : encoder.Finish()) jobs.String(block);

  const std::array stretches{Stretch{kHour, 60, {1.5, 2, 0}, {{1, kHour, kHour + 180}}}};

  const auto seed = [](BlockKind kind, const std::string& block) { return static_cast<char>(kind) + block; };
  return {seed(BlockKind::kRecords, EncodeRecords(batch)), seed(BlockKind::kJobs, jobs.Take()),
          seed(BlockKind::kSubtotals, subtotals.Finish()), seed(BlockKind::kSeries, EncodeStretches(stretches)),
          seed(BlockKind::kManifest, "")};
}

}  // namespace

void AddBlockTarget(FuzzTargets& targets) { targets["block"] = {FuzzBlock, BlockSeeds()}; }

}  // namespace effarchive::testing
