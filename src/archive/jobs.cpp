#include "archive/jobs.h"

#include <algorithm>

#include "archive/records.h"
#include "archive/thread_encoder.h"

namespace effarchive {
namespace {

void WidenSpanOfTime(const Job& job, Partition& partition) {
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

}  // namespace

void ReadJobs(const Archive& archive, PartitionKey key, FieldSet fields, TextPool& texts,
              const std::function<void(std::span<Job>)>& visit) {
  if (archive.manifest().rules_version != kRulesVersion) {
    RecordBatch batch;
    const std::vector<Job> jobs = DerivePartition(archive, key, batch).jobs;
    auto& encoder = StartThreadEncoder<JobBlocksEncoder>();
    encoder.Add(jobs);
    return DecodeJobBlocks(encoder.Finish(), jobs.size(), fields, texts, visit);
  }
  const Partition partition = archive.FindPartition(key);
  JobBlocks blocks;
  for (std::size_t i = 0; i < kJobBlocks && partition.job_count > 0; ++i) {
    if (IsJobBlockNeeded(i, fields))
      blocks[i] = archive.Read(partition.jobs[i], "the jobs of " + DescribePartition(key));
  }
  DecodeJobBlocks(blocks, partition.job_count, fields, texts, visit);
}

bool HasSubtotals(const Archive& archive) {
  const auto has_them = [](const auto& entry) {
    return entry.second.subtotals.row != 0 || entry.second.job_count == 0;
  };
  return archive.manifest().rules_version == kRulesVersion &&
         std::ranges::all_of(archive.manifest().partitions, has_them);
}

void ReadSubtotals(const Archive& archive, PartitionKey key, const SubtotalVisitor& visit) {
  const BlockRef block = archive.FindPartition(key).subtotals;
  if (block.row != 0) DecodeSubtotals(archive.Read(block, "the subtotals of " + DescribePartition(key)), visit);
}

JobsWriter::JobsWriter(Partition& partition)
    : partition_(partition),
      encoder_(StartThreadEncoder<JobBlocksEncoder>()),
      subtotals_(StartThreadEncoder<SubtotalsEncoder>()) {
  partition_.job_count = partition_.undated_jobs = 0;
  partition_.first_moment = partition_.last_moment = Number();
  partition_.doubts = {};
}

void JobsWriter::Add(const DerivedJobs& derived) {
  encoder_.Add(derived.jobs);
  subtotals_.Add(derived.jobs);
  partition_.job_count += std::ssize(derived.jobs);
  partition_.doubts += derived.doubts;
  for (const Job& job : derived.jobs) WidenSpanOfTime(job, partition_);
}

void JobsWriter::Store(Archive& archive) {
  const JobBlocks blocks = encoder_.Finish();
  for (std::size_t i = 0; i < kJobBlocks; ++i) archive.Replace(partition_.jobs[i], blocks[i]);
  archive.Replace(partition_.subtotals, subtotals_.Finish());
}

}  // namespace effarchive
