#include "housekeeping/removal.h"

#include "archive/records.h"
#include "archive/updater.h"
#include "base/parallel.h"
#include "housekeeping/input_map.h"

namespace effarchive {
namespace {

void DropRecords(RecordBatch& batch, const std::vector<bool>& goes) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < goes.size(); ++i) {
    if (!goes[i]) batch.records[kept++] = batch.records[i];
  }
  batch.records.resize(kept);
}

}  // namespace

void Removal::Plan(const std::set<SegmentKey>& keys, std::vector<LedgerEntry> entries, const Observer& observer) {
  path_count_ += eraser_.EraseFrom(entries);
  ForEachInParallel(keys, [&](SegmentKey key) { PlanSegment(key, observer); });
}

void Removal::PlanSegment(SegmentKey key, const Observer& observer) {
  const auto goes = [&](const Job& job, std::span<const Run* const> runs) {
    return sieve_.Takes(job, runs) && (runs.empty() || !observer.spares(job));
  };
  const auto on_job = [&](const Job& job) {
    const std::lock_guard lock(mutex_);
    ++job_count_;
    observer.on_job(job);
  };
  RecordBatch batch;
  LoadRecords(archive_, key, batch);
  RecordSelection selection{.goes = std::vector<bool>(batch.records.size())};
  if (!inputs_.empty()) {
    selection = SelectByInputs(archive_, key, inputs_, on_job);
  } else if (sieve_.MayTakeFrom(batch) || !LinkedSegments(archive_.manifest(), key).empty()) {
    selection = SelectByJobs(archive_, key, goes, on_job);
  }

  std::unique_lock lock(mutex_);
  for (std::size_t i = 0; i < selection.goes.size(); ++i) {
    if (!selection.goes[i]) continue;
    ++record_count_;
    observer.on_record(batch.records[i]);
  }
  lock.unlock();
  DropRecords(batch, selection.goes);
  const std::int64_t paths = eraser_.EraseFrom(batch);
  lock.lock();
  path_count_ += paths;
  if (selection.has_change || paths > 0) segments_.emplace(key, std::move(selection.goes));
}

void Removal::Apply(Archive& archive) const {
  std::vector<LedgerEntry> ledger = ReadLedger(archive);
  std::erase_if(ledger, [&](const LedgerEntry& entry) { return inputs_.contains(entry.id); });
  eraser_.EraseFrom(ledger);
  InputMap kept_inputs;
  for (const LedgerEntry& entry : ledger) kept_inputs.emplace(entry.id, entry.id);
  ReplaceLedger(archive, ledger);

  Updater updater(archive);
  ForEachInParallel(segments_, [&](const auto& entry) {
    RecordBatch batch;
    LoadRecords(archive, entry.first, batch);
    DropRecords(batch, entry.second);
    RenumberInputs(batch.records, kept_inputs, batch.texts);
    eraser_.EraseFrom(batch);
    NumberedRecords kept;
    for (const Record& record : batch.records) kept.push_back(NumberedRecord::Of(record));
    updater.Replace(entry.first, std::move(kept));
  });
  updater.Finish();
}

}  // namespace effarchive
