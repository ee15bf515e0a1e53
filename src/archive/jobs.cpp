#include "archive/jobs.h"

#include <algorithm>

#include "archive/records.h"
#include "archive/rows.h"

namespace effarchive {
namespace {

using JobBlocks = std::array<std::string, kJobBlocks>;

JobBlocks EncodeJobBlocks(const std::vector<Job>& jobs) {
  JobBlocks blocks;
  std::vector<const void*> rows;
  rows.reserve(jobs.size());
  for (const Job& job : jobs) rows.push_back(&job);
  for (std::size_t i = 0; i < kJobBlocks && !jobs.empty(); ++i) {
    ByteWriter out;
    EncodeRows(JobSchemas()[i], rows, {}, i == 0 ? Favour::kReading : Favour::kSize, out);
    blocks[i] = out.Take();
  }
  return blocks;
}

}  // namespace

void ReadJobs(const Archive& archive, PartitionKey key, FieldSet fields, TextPool& texts,
              const std::function<void(std::span<Job>)>& visit) {
  const Partition partition = archive.FindPartition(key);
  const bool is_outdated = archive.manifest().rules_version != kRulesVersion;
  auto count = static_cast<std::size_t>(partition.job_count);
  JobBlocks blocks;
  if (is_outdated) {
    RecordBatch batch;
    const std::vector<Job> jobs = DerivePartition(archive, key, batch).jobs;
    blocks = EncodeJobBlocks(jobs);
    count = jobs.size();
  }

  fields = WithGuessOperands(fields);
  const auto is_wanted = [&](const StoredColumn& column) { return fields.HasByte(column.offset); };
  std::deque<RowDecoder> decoders;
  for (std::size_t i = 0; i < kJobBlocks && count > 0; ++i) {
    if (std::ranges::none_of(JobSchemas()[i], is_wanted)) continue;
    if (!is_outdated) blocks[i] = archive.Read(partition.jobs[i], "the jobs of " + DescribePartition(key));
    ByteReader in(blocks[i]);
    Require(decoders.emplace_back(JobSchemas()[i], in, texts, is_wanted).size() == count, "a block's counts disagree");
  }

  std::array<Job, kTileSize> jobs;
  std::array<void*, kTileSize> rows{};
  for (std::size_t i = 0; i < kTileSize; ++i) rows[i] = &jobs[i];
  for (std::size_t first = 0; first < count; first += kTileSize) {
    const std::size_t size = std::min(kTileSize, count - first);
    for (RowDecoder& decoder : decoders) decoder.Decode(std::span(rows).first(size));
    visit(std::span(jobs).first(size));
  }
}

void WriteJobs(Archive& archive, const DerivedJobs& derived, Partition& partition) {
  const JobBlocks blocks = EncodeJobBlocks(derived.jobs);
  for (std::size_t i = 0; i < kJobBlocks; ++i) archive.Replace(partition.jobs[i], blocks[i]);
  partition.job_count = std::ssize(derived.jobs);
  partition.doubts = derived.doubts;
  partition.undated_jobs = 0;
  partition.first_moment = partition.last_moment = Number();
  for (const Job& job : derived.jobs) {
    Number first = job.submit, last = job.submit;
    const auto widen = [&](const RunShare& run) {
      first = MinKnown(first, run.start.Or(run.end));
      last = std::max({last, run.start, run.end});
    };
    widen(OnlyRunOf(job));
    if (job.runs) std::ranges::for_each(RunsOf(job), widen);
    partition.undated_jobs += !first;
    partition.first_moment = MinKnown(partition.first_moment, first);
    partition.last_moment = std::max(partition.last_moment, last);
  }
}

}  // namespace effarchive
