#include "archive/jobs.h"

#include <algorithm>

#include "archive/derivation.h"
#include "archive/records.h"

namespace effarchive {
namespace {

void WidenSpanOfTime(const Job& job, Segment& segment) {
  Number first = job.submit, last = job.submit;
  const auto widen = [&](const RunShare& run) {
    first = MinKnown(first, run.start.Or(run.end));
    last = std::max({last, run.start, run.end});
  };
  widen(OnlyRunOf(job));
  if (job.runs) std::ranges::for_each(RunsOf(job), widen);
  segment.undated_jobs += !first;
  segment.first_moment = MinKnown(segment.first_moment, first);
  segment.last_moment = std::max(segment.last_moment, last);
}

}  // namespace

void ReadJobs(const Archive& archive, SegmentKey key, FieldSet fields, TextPool& texts,
              const std::function<void(std::span<Job>)>& visit) {
  const Segment& segment = archive.manifest().segments.at(key);
  if (archive.manifest().rules_version != kRulesVersion) {
    Derivation derivation(archive, segment);
    const std::vector<Job> jobs = derivation.Jobs().jobs;
    const Borrowed<JobBlocksEncoder> encoder;
    encoder->Add(jobs);
    return DecodeJobBlocks(encoder->Finish(), jobs.size(), fields, texts, visit);
  }
  JobBlocks blocks;
  for (std::size_t i = 0; i < kJobBlocks && segment.job_count > 0; ++i) {
    if (IsJobBlockNeeded(i, fields))
      blocks[i] = archive.Read(segment.jobs[i], "the jobs of " + DescribeSegment(segment));
  }
  DecodeJobBlocks(blocks, segment.job_count, fields, texts, visit);
}

void ForEachStoredJob(const Archive& archive, FieldSet fields, const std::function<void(const Job&)>& visit) {
  for (const auto& [key, segment] : archive.manifest().segments) {
    TextPool texts;
    ReadJobs(archive, key, fields, texts, [&](std::span<Job> jobs) { std::ranges::for_each(jobs, visit); });
  }
}

bool HasSubtotals(const Archive& archive, MeasureSet wanted) {
  const auto has_them = [](const auto& entry) {
    return entry.second.subtotals.row != 0 || entry.second.job_count == 0;
  };
  return archive.manifest().rules_version == kRulesVersion &&
         (wanted & ~MeasuresAmong(archive.manifest().subtotal_names)) == 0 &&
         std::ranges::all_of(archive.manifest().segments, has_them);
}

void ReadSubtotals(const Archive& archive, SegmentKey key, const SubtotalVisitor& visit) {
  const Segment& segment = archive.manifest().segments.at(key);
  if (segment.subtotals.row == 0) return;
  const std::string block = archive.Read(segment.subtotals, "the subtotals of " + DescribeSegment(segment));
  DecodeSubtotals(block, archive.manifest().subtotal_names, visit);
}

JobsWriter::JobsWriter(Segment& segment) : segment_(segment) {
  segment_.job_count = segment_.undated_jobs = 0;
  segment_.first_moment = segment_.last_moment = Number();
  segment_.doubts = {};
  segment_.bounds = {};
}

void JobsWriter::Add(const DerivedJobs& derived) {
  encoder_->Add(derived.jobs);
  subtotals_->Add(derived.jobs);
  segment_.job_count += std::ssize(derived.jobs);
  segment_.doubts += derived.doubts;
  Widen(segment_.bounds, derived.jobs);
  for (const Job& job : derived.jobs) WidenSpanOfTime(job, segment_);
}

void JobsWriter::Store(Archive& archive) {
  const JobBlocks blocks = encoder_->Finish();
  for (std::size_t i = 0; i < kJobBlocks; ++i) archive.Replace(segment_.jobs[i], blocks[i]);
  archive.Replace(segment_.subtotals, subtotals_->Finish());
}

}  // namespace effarchive
