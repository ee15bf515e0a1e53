#include "housekeeping/verify.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include "archive/jobs.h"
#include "archive/ledger.h"
#include "archive/records.h"
#include "housekeeping/attachment_kinds.h"
#include "housekeeping/damage_log.h"

namespace effarchive {
namespace {

void CompareJobsWithRecords(const Archive& archive, PartitionKey key) {
  RecordBatch batch;
  const std::vector<Job> derived = DerivePartition(archive, key, batch).jobs;
  auto expected = derived.begin();
  bool agree = true;
  ReadJobs(archive, key, FieldSet::All(), batch.texts, [&](std::span<Job> jobs) {
    for (const Job& job : jobs) agree = agree && expected != derived.end() && job == *expected++;
  });
  if (!agree || expected != derived.end()) {
    throw DamageError(fmt::format("the jobs of {} are not what their records give", DescribePartition(key)));
  }
}

}  // namespace

std::vector<std::string> Verify(const Archive& archive) {
  DamageLog log;
  log.Try([&] { archive.CheckStructure(); });
  tbb::parallel_for_each(archive.manifest().partitions, [&](const auto& entry) {
    log.Try([&] { CompareJobsWithRecords(archive, entry.first); });
    // The comparison stops at its first damaged block.
    for (const BlockRef block : entry.second.jobs) {
      if (block.row != 0) log.Try([&] { archive.Read(block, "the jobs of " + DescribePartition(entry.first)); });
    }
  });
  for (const std::string& name : archive.AttachmentNames(kLedgerPrefix)) log.Try([&] { archive.ReadAttachment(name); });
  tbb::parallel_for_each(AttachmentsBesideLedger(archive), [&](const std::string& name) {
    log.Try([&] { KindOfAttachment(name).check(archive, name); });
  });
  return log.Sorted();
}

}  // namespace effarchive
