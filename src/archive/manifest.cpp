#include "archive/manifest.h"

#include <algorithm>

#include "archive/bytes.h"
#include "archive/format.h"

namespace effarchive {
namespace {

// These list the members once, for a ByteWriter and a ByteReader alike.
void CodeBlockRef(auto& coder, auto& block) { coder.Fields(block.row, block.hash); }

void CodePartition(auto& coder, auto& partition) {
  CodeBlockRef(coder, partition.records);
  coder.Fields(partition.record_count, partition.has_raw_only, partition.first_foreign_raw, partition.last_foreign_raw);
  for (auto& block : partition.jobs) CodeBlockRef(coder, block);
  coder.Fields(partition.job_count, partition.undated_jobs, partition.first_moment, partition.last_moment);
  coder.Fields(partition.doubts.ambiguous_records, partition.doubts.shifted_runs, partition.doubts.waiting_steps);
}

void CodeTotals(auto& coder, auto& manifest) {
  coder.Fields(manifest.rules_version, manifest.zone, manifest.last_input, manifest.rejected_lines);
}

}  // namespace

std::int64_t Manifest::CountJobs() const {
  std::int64_t jobs = 0;
  for (const auto& [key, partition] : partitions) jobs += partition.job_count;
  return jobs;
}

std::int64_t Manifest::CountUndatedJobs() const {
  std::int64_t jobs = 0;
  for (const auto& [key, partition] : partitions) jobs += partition.undated_jobs;
  return jobs;
}

Doubts Manifest::SumDoubts() const {
  Doubts doubts;
  for (const auto& [key, partition] : partitions) doubts += partition.doubts;
  return doubts;
}

Number Manifest::FirstMoment() const {
  Number first;
  for (const auto& [key, partition] : partitions) first = MinKnown(first, partition.first_moment);
  return first;
}

Number Manifest::LastMoment() const {
  Number last;
  for (const auto& [key, partition] : partitions) last = std::max(last, partition.last_moment);
  return last;
}

std::string EncodeManifest(const Manifest& manifest) {
  ByteWriter body;
  CodeTotals(body, manifest);
  body.Varint(manifest.partitions.size());
  for (const auto& [key, partition] : manifest.partitions) {
    body.Field(key);
    CodePartition(body, partition);
  }
  for (const auto& [name, block] : manifest.attachments) {
    body.String(name);
    CodeBlockRef(body, block);
  }
  body.String("");
  for (const auto& [key, partition] : manifest.partitions) CodeBlockRef(body, partition.subtotals);
  for (const auto& [key, partition] : manifest.partitions) body.Field(partition.doubts.runs_without_first_steps);
  body.Varint(kFormatVersion);  // SQLite's header has it too, but no checksum.
  for (const auto& [key, partition] : manifest.partitions) body.Field(partition.doubts.records_of_either_hour);
  ByteWriter out;
  out.Varint(Hash(body.bytes()));
  out.Raw(body.bytes());
  return out.Take();
}

bool IsSoundManifest(std::string_view bytes) {
  constexpr std::size_t kLongestVarint = 10;
  const std::string_view head = bytes.substr(0, kLongestVarint);
  if (std::ranges::none_of(head, [](std::uint8_t byte) { return byte < 0x80; })) return false;
  ByteReader in(bytes);
  const std::uint64_t checksum = in.Varint();
  return checksum == Hash(in.Raw(in.size()));
}

Manifest DecodeManifest(std::string_view bytes) {
  if (bytes.empty()) throw DamageError("its manifest is missing");
  if (!IsSoundManifest(bytes)) throw DamageError("its manifest fails its checksum");
  ByteReader in(bytes);
  in.Varint();
  Manifest manifest;
  CodeTotals(in, manifest);
  for (std::uint64_t left = in.Varint(); left > 0; --left) {
    CodePartition(in, manifest.partitions[static_cast<PartitionKey>(in.Varint())]);
  }
  // An empty name ends the attachments. Format 1 has nothing after them.
  while (!in.empty()) {
    const std::string name(in.String());
    if (name.empty()) break;
    CodeBlockRef(in, manifest.attachments[name]);
  }
  for (auto& [key, partition] : manifest.partitions) {
    if (!in.empty()) CodeBlockRef(in, partition.subtotals);
  }
  for (auto& [key, partition] : manifest.partitions) {
    if (!in.empty()) in.Fields(partition.doubts.runs_without_first_steps);
  }
  if (!in.empty()) CheckFormatVersion(static_cast<std::int64_t>(in.Varint()));
  for (auto& [key, partition] : manifest.partitions) {
    if (!in.empty()) in.Fields(partition.doubts.records_of_either_hour);
  }
  Require(in.empty(), "the manifest has more parts");
  return manifest;
}

}  // namespace effarchive
