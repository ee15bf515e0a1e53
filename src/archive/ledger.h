// What was ingested, when, and what was set aside.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "archive/store/archive.h"
#include "model/input_set.h"

namespace effarchive {

// Never the line's text, which may hold secrets.
struct RejectedLine {
  std::int64_t line = 0;  // 0 where it is not known.
  std::string cause;
  friend auto operator<=>(const RejectedLine&, const RejectedLine&) = default;
};

struct LedgerEntry {
  static constexpr std::size_t kMostRejectionsKept = 1000;

  InputId id = 0;
  std::string path;  // Absolute; `-` for standard input.
  std::string format;
  std::string options;  // Those that changed how it was read.
  std::int64_t size = 0;
  std::int64_t changed_ns = 0;    // When the file last changed, by its inode.
  std::uint64_t fingerprint = 0;  // Of its content, to tell the same dump under another name.
  std::int64_t ingested_at = 0;
  std::int64_t records = 0;
  std::int64_t rejected_lines = 0;
  std::vector<RejectedLine> rejections;  // The first of them.
};

// The ledger is kept in attachments, its parts, so that it need not be held whole. Each ingest adds one or more.
inline constexpr std::string_view kLedgerPrefix = "ledger/";
inline constexpr std::size_t kMostEntriesInLedgerPart = 4096;
std::vector<LedgerEntry> DecodeLedgerPart(std::string_view attachment);

// All of these are in order of id.
std::vector<std::string> LedgerParts(const Archive& archive);
std::vector<LedgerEntry> ReadLedgerPart(const Archive& archive, const std::string& part);
void ForEachInLedger(const Archive& archive, const std::function<void(const LedgerEntry&)>& visit);
std::vector<LedgerEntry> ReadLedger(const Archive& archive);

// The entries have new ids, in order, and no other part has one between them. Several threads may not call it at once.
// After the last part, call RecountRejectedLines.
void AddLedgerPart(Archive& archive, std::span<const LedgerEntry> entries);
void RecountRejectedLines(Archive& archive);
// `change` gets a part at a time, and may change or remove its entries.
void ChangeLedger(Archive& archive, const std::function<void(std::vector<LedgerEntry>&)>& change);
// From now on a folder's ingest passes over none of the files that it has read.
void MarkInputsAsChanged(Archive& archive);

// Of the entries for one content, the last. Lines that were set aside count only for these.
std::vector<LedgerEntry> LatestIngests(std::vector<LedgerEntry> ledger);

}  // namespace effarchive
