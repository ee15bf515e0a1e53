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

}  // namespace

void DecodeLedger(std::string_view attachment, std::vector<LedgerEntry>& ledger) {
  for (ByteReader in(attachment); !in.empty();) {
    LedgerEntry& entry = ledger.emplace_back();
    CodeLedgerEntry(in, entry);
    for (std::uint64_t left = in.Varint(); left > 0; --left) {
      RejectedLine& rejection = entry.rejections.emplace_back();
      in.Fields(rejection.line, rejection.cause);
    }
  }
}

std::vector<LedgerEntry> ReadLedger(const Archive& archive) {
  std::vector<LedgerEntry> ledger;
  for (const std::string& name : archive.AttachmentNames(kLedgerPrefix))
    DecodeLedger(archive.ReadAttachment(name), ledger);
  return ledger;
}

void AppendToLedger(Archive& archive, std::span<const LedgerEntry> entries) {
  if (entries.empty()) return;
  ByteWriter out;
  for (const LedgerEntry& entry : entries) {
    CodeLedgerEntry(out, entry);
    out.Varint(entry.rejections.size());
    for (const RejectedLine& rejection : entry.rejections) out.Fields(rejection.line, rejection.cause);
  }
  archive.WriteAttachment(fmt::format("{}{:012}", kLedgerPrefix, entries.front().id), out.bytes());

  Manifest& manifest = archive.manifest();
  manifest.last_input = std::max(manifest.last_input, entries.back().id);
  if (manifest.rejected_lines == 0 && std::ranges::none_of(entries, &LedgerEntry::rejected_lines)) return;
  manifest.rejected_lines = 0;
  for (const LedgerEntry& entry : LatestIngests(ReadLedger(archive))) manifest.rejected_lines += entry.rejected_lines;
}

void ReplaceLedger(Archive& archive, std::span<const LedgerEntry> entries) {
  for (const std::string& name : archive.AttachmentNames(kLedgerPrefix)) archive.WriteAttachment(name, "");
  archive.manifest().rejected_lines = 0;
  AppendToLedger(archive, entries);
}

void MarkInputsAsChanged(Archive& archive) {
  std::vector<LedgerEntry> ledger = ReadLedger(archive);
  for (LedgerEntry& entry : ledger) entry.changed_ns = 0;
  ReplaceLedger(archive, ledger);
}

std::vector<LedgerEntry> LatestIngests(std::vector<LedgerEntry> ledger) {
  std::map<std::uint64_t, InputId> latest;
  for (const LedgerEntry& entry : ledger) latest[entry.fingerprint] = entry.id;
  std::erase_if(ledger, [&](const LedgerEntry& entry) { return latest[entry.fingerprint] != entry.id; });
  return ledger;
}

}  // namespace effarchive
