#include "housekeeping/removal.h"

#include <algorithm>

#include "archive/links.h"
#include "archive/records.h"
#include "archive/write/updater.h"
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

void Removal::Plan(const std::set<SegmentKey>& keys, const std::vector<std::string>& ledger_parts,
                   const Observer& observer) {
  for (const std::string& part : ledger_parts) {
    std::vector<LedgerEntry> entries = ReadLedgerPart(archive_, part);
    path_count_ += eraser_.EraseFrom(entries);
  }
  ForEachSegmentInParallel(archive_.manifest(), keys, [&](const Segment& segment) { PlanSegment(segment, observer); });
}

bool Removal::MayTakeFromLinksOf(const Segment& segment) {
  return std::ranges::any_of(LinkedSegments(archive_.manifest(), segment), [&](SegmentKey key) {
    std::unique_lock lock(mutex_);
    if (const auto known = may_take_from_.find(key); known != may_take_from_.end()) return known->second;
    lock.unlock();
    RecordBatch batch;
    LoadRecords(archive_, archive_.manifest().segments.at(key), batch);
    const bool may_take = sieve_.MayTakeFrom(batch);
    lock.lock();
    return may_take_from_[key] = may_take;
  });
}

void Removal::PlanSegment(const Segment& segment, const Observer& observer) {
  const auto on_going = [&](const Job& job, std::int64_t runs) {
    const std::lock_guard lock(mutex_);
    job_count_ += runs == 0;
    run_count_ += runs;
    observer.on_job(job, runs);
  };
  Derivation derivation(archive_, segment);
  RecordBatch& batch = derivation.stored();
  RecordSelection selection{.goes = std::vector<bool>(batch.records.size())};
  if (!inputs_.empty()) {
    selection = SelectByInputs(derivation, inputs_, on_going);
  } else if (sieve_.MayTakeFrom(batch) || MayTakeFromLinksOf(segment)) {
    selection = SelectByJobs(archive_, segment, derivation, {sieve_, observer.spares}, on_going);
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
  if (selection.has_change || paths > 0) segments_.emplace(segment.key(), std::move(selection.goes));
}

void Removal::Apply(Archive& archive) const {
  InputMap kept_inputs;
  ChangeLedger(archive, [&](std::vector<LedgerEntry>& entries) {
    std::erase_if(entries, [&](const LedgerEntry& entry) { return inputs_.contains(entry.id); });
    eraser_.EraseFrom(entries);
    for (const LedgerEntry& entry : entries) kept_inputs.emplace(entry.id, entry.id);
  });

  std::set<SegmentKey> keys;
  for (const auto& [key, goes] : segments_) keys.insert(key);
  Updater updater(archive);
  ForEachSegmentInParallel(archive.manifest(), keys, [&](const Segment& segment) {
    RecordBatch batch;
    LoadRecords(archive, segment, batch);
    DropRecords(batch, segments_.at(segment.key()));
    RenumberInputs(batch.records, kept_inputs, batch.texts);
    eraser_.EraseFrom(batch);
    NumberedRecords kept;
    for (const Record& record : batch.records) kept.push_back(NumberedRecord::Of(record));
    updater.Replace(segment.span, std::move(kept));
  });
  updater.Finish();
}

}  // namespace effarchive
