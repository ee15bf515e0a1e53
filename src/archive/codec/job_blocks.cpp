#include "archive/codec/job_blocks.h"

#include <algorithm>
#include <deque>

#include "archive/codec/row_decoder.h"

namespace effarchive {

static_assert(kStoredBytesOfJob <= TileColumns::kMostWords * kWordSize);

JobBlocksEncoder::JobBlocksEncoder() : encoders_(JobSchemas().begin(), JobSchemas().end()) {
  for (const RowEncoder& encoder : encoders_) words_ |= encoder.row_words();
}

void JobBlocksEncoder::Start() {
  for (RowEncoder& encoder : encoders_) encoder.Clear();
  waiting_.clear();
}

void JobBlocksEncoder::Add(std::span<const Job> jobs) {
  while (!jobs.empty()) {
    const std::span<const Job> fitting = jobs.first(std::min(jobs.size(), kTileSize - waiting_.size()));
    waiting_.insert(waiting_.end(), fitting.begin(), fitting.end());
    jobs = jobs.subspan(fitting.size());
    if (waiting_.size() == kTileSize) EncodeWaiting();
  }
}

void JobBlocksEncoder::EncodeWaiting() {
  std::array<const void*, kTileSize> rows{};
  std::ranges::transform(waiting_, rows.begin(), [](const Job& job) { return &job; });
  rows_.Gather(std::span(rows).first(waiting_.size()), words_);
  for (RowEncoder& encoder : encoders_) encoder.Add(waiting_.size(), rows_, rows_);
  waiting_.clear();
}

JobBlocks JobBlocksEncoder::Finish() {
  if (!waiting_.empty()) EncodeWaiting();
  JobBlocks blocks;
  for (std::size_t i = 0; i < kJobBlocks && encoders_[i].size() > 0; ++i) {
    ByteWriter out;
    encoders_[i].Write(out, i == 0 ? Favour::kReading : Favour::kSize);
    blocks[i] = out.Take();
  }
  return blocks;
}

bool IsJobBlockNeeded(std::size_t block, FieldSet fields) {
  fields = WithPredictorOperands(fields);
  return std::ranges::any_of(JobSchemas()[block],
                             [&](const StoredColumn& column) { return fields.HasByte(column.offset); });
}

void DecodeJobBlocks(const JobBlocks& blocks, std::size_t count, FieldSet fields, TextPool& texts,
                     const std::function<void(std::span<Job>)>& visit) {
  const auto is_wanted = [needed = WithPredictorOperands(fields)](const StoredColumn& column) {
    return needed.HasByte(column.offset);
  };
  std::deque<RowDecoder> decoders;
  WordSet words = 0;
  for (std::size_t i = 0; i < kJobBlocks && count > 0; ++i) {
    if (!IsJobBlockNeeded(i, fields)) continue;
    ByteReader in(blocks[i]);
    Require(decoders.emplace_back(JobSchemas()[i], in, texts, is_wanted).size() == count, "a block's counts disagree");
    words |= decoders.back().row_words();
  }

  TileColumns rows;
  std::array<Job, kTileSize> jobs;
  for (std::size_t first = 0; first < count; first += kTileSize) {
    for (RowDecoder& decoder : decoders) decoder.Decode(rows, rows);
    rows.Scatter(jobs.data(), sizeof(Job), words);
    visit(std::span(jobs).first(std::min(kTileSize, count - first)));
  }
}

}  // namespace effarchive
