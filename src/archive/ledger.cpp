#include "archive/ledger.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "archive/codec/bytes.h"

namespace effarchive {
namespace {

void CodeLedgerEntry(auto& coder, auto& entry) {
  coder.Fields(entry.id, entry.path, entry.format, entry.options, entry.size, entry.changed_ns, entry.fingerprint,
               entry.ingested_at, entry.records, entry.rejected_lines);
}

void WriteLedgerPart(Archive& archive, const std::string& part, std::span<const LedgerEntry> entries) {
  ByteWriter out;
  for (const LedgerEntry& entry : entries) {
    CodeLedgerEntry(out, entry);
    out.Varint(entry.rejections.size());
    for (const RejectedLine& rejection : entry.rejections) out.Fields(rejection.line, rejection.cause);
    archive.manifest().rejected_lines += entry.rejected_lines;  // Too many, until they are counted again.
  }
  archive.WriteAttachment(part, out.bytes());
}

}  // namespace

std::vector<LedgerEntry> DecodeLedgerPart(std::string_view attachment) {
  std::vector<LedgerEntry> entries;
  for (ByteReader in(attachment); !in.empty();) {
    LedgerEntry& entry = entries.emplace_back();
    CodeLedgerEntry(in, entry);
    for (std::uint64_t left = in.Varint(); left > 0; --left) {
      RejectedLine& rejection = entry.rejections.emplace_back();
      in.Fields(rejection.line, rejection.cause);
    }
  }
  return entries;
}

std::vector<std::string> LedgerParts(const Archive& archive) { return archive.AttachmentNames(kLedgerPrefix); }

std::vector<LedgerEntry> ReadLedgerPart(const Archive& archive, const std::string& part) {
  return DecodeLedgerPart(archive.ReadAttachment(part));
}

void ForEachInLedger(const Archive& archive, const std::function<void(const LedgerEntry&)>& visit) {
  for (const std::string& part : LedgerParts(archive)) std::ranges::for_each(ReadLedgerPart(archive, part), visit);
}

std::vector<LedgerEntry> ReadLedger(const Archive& archive) {
  std::vector<LedgerEntry> ledger;
  ForEachInLedger(archive, [&](const LedgerEntry& entry) { ledger.push_back(entry); });
  return ledger;
}

void AddLedgerPart(Archive& archive, std::span<const LedgerEntry> entries) {
  if (entries.empty()) return;
  WriteLedgerPart(archive, fmt::format("{}{:012}", kLedgerPrefix, entries.front().id), entries);
  archive.manifest().last_input = std::max(archive.manifest().last_input, entries.back().id);
}

void RecountRejectedLines(Archive& archive) {
  std::int64_t& total = archive.manifest().rejected_lines;
  if (total == 0) return;
  std::map<std::uint64_t, std::int64_t> by_content;
  ForEachInLedger(archive, [&](const LedgerEntry& entry) {
    by_content.erase(entry.fingerprint);
    if (entry.rejected_lines > 0) by_content.emplace(entry.fingerprint, entry.rejected_lines);
  });
  total = 0;
  for (const auto& [fingerprint, lines] : by_content) total += lines;
}

void ChangeLedger(Archive& archive, const std::function<void(std::vector<LedgerEntry>&)>& change) {
  for (const std::string& part : LedgerParts(archive)) {
    std::vector<LedgerEntry> entries = ReadLedgerPart(archive, part);
    change(entries);
    WriteLedgerPart(archive, part, entries);
  }
  RecountRejectedLines(archive);
}

void MarkInputsAsChanged(Archive& archive) {
  ChangeLedger(archive, [](std::vector<LedgerEntry>& entries) {
    for (LedgerEntry& entry : entries) entry.changed_ns = 0;
  });
}

std::vector<LedgerEntry> LatestIngests(std::vector<LedgerEntry> ledger) {
  std::map<std::uint64_t, InputId> latest;
  for (const LedgerEntry& entry : ledger) latest[entry.fingerprint] = entry.id;
  std::erase_if(ledger, [&](const LedgerEntry& entry) { return latest[entry.fingerprint] != entry.id; });
  return ledger;
}

}  // namespace effarchive
