#include "archive/store/manifest.h"

#include <fmt/format.h>

#include <algorithm>

#include "archive/codec/bytes.h"
#include "archive/store/format.h"
#include "base/strings.h"

namespace effarchive {
namespace {

constexpr std::string_view kSubtotalsOfFormat2 =
    "core_ms,gpu_ms,cpu_ms,measured_core_ms,idle_core_ms,peak_byte_ms,held_byte_ms,idle_byte_ms,limited_elapsed_ms,"
    "limit_ms,used_gpu_milli_ms,measured_gpu_ms";

// These list the members once, for a ByteWriter and a ByteReader alike.
void CodeBlockRef(auto& coder, auto& block) { coder.Fields(block.row, block.hash); }

void CodeSegment(auto& coder, auto& segment) {
  CodeBlockRef(coder, segment.records);
  coder.Fields(segment.record_count, segment.has_raw_only, segment.first_foreign_raw, segment.last_foreign_raw);
  for (auto& block : segment.jobs) CodeBlockRef(coder, block);
  coder.Fields(segment.job_count, segment.undated_jobs, segment.first_moment, segment.last_moment);
  coder.Fields(segment.doubts.ambiguous_records, segment.doubts.shifted_runs, segment.doubts.waiting_steps);
}

void CodeTotals(auto& coder, auto& manifest) {
  coder.Fields(manifest.rules_version, manifest.zone, manifest.last_input, manifest.rejected_lines);
}

}  // namespace

std::int64_t Manifest::CountJobs() const {
  std::int64_t jobs = 0;
  for (const auto& [key, segment] : segments) jobs += segment.job_count;
  return jobs;
}

std::int64_t Manifest::CountUndatedJobs() const {
  std::int64_t jobs = 0;
  for (const auto& [key, segment] : segments) jobs += segment.undated_jobs;
  return jobs;
}

Doubts Manifest::SumDoubts() const {
  Doubts doubts;
  for (const auto& [key, segment] : segments) doubts += segment.doubts;
  return doubts;
}

Number Manifest::FirstMoment() const {
  Number first;
  for (const auto& [key, segment] : segments) first = MinKnown(first, segment.first_moment);
  return first;
}

Number Manifest::LastMoment() const {
  Number last;
  for (const auto& [key, segment] : segments) last = std::max(last, segment.last_moment);
  return last;
}

std::string EncodeManifest(const Manifest& manifest) {
  ByteWriter body;
  CodeTotals(body, manifest);
  body.Varint(manifest.segments.size());
  for (const auto& [key, segment] : manifest.segments) {
    body.Field(key);
    CodeSegment(body, segment);
  }
  for (const auto& [name, block] : manifest.attachments) {
    body.String(name);
    CodeBlockRef(body, block);
  }
  body.String("");
  for (const auto& [key, segment] : manifest.segments) CodeBlockRef(body, segment.subtotals);
  for (const auto& [key, segment] : manifest.segments) body.Field(segment.doubts.runs_without_first_steps);
  body.Varint(kFormatVersion);  // SQLite's header has it too, but no checksum.
  for (const auto& [key, segment] : manifest.segments) body.Field(segment.doubts.records_of_either_hour);
  body.String(fmt::to_string(fmt::join(manifest.subtotal_names, ",")));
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
    CodeSegment(in, manifest.segments[static_cast<SegmentKey>(in.Varint())]);
  }
  // An empty name ends the attachments. Format 1 has nothing after them.
  while (!in.empty()) {
    const std::string name(in.String());
    if (name.empty()) break;
    CodeBlockRef(in, manifest.attachments[name]);
  }
  for (auto& [key, segment] : manifest.segments) {
    if (!in.empty()) CodeBlockRef(in, segment.subtotals);
  }
  for (auto& [key, segment] : manifest.segments) {
    if (!in.empty()) in.Fields(segment.doubts.runs_without_first_steps);
  }
  if (!in.empty()) CheckFormatVersion(static_cast<std::int64_t>(in.Varint()));
  for (auto& [key, segment] : manifest.segments) {
    if (!in.empty()) in.Fields(segment.doubts.records_of_either_hour);
  }
  const std::vector<std::string_view> names = SplitList(in.empty() ? kSubtotalsOfFormat2 : in.String());
  manifest.subtotal_names.assign(names.begin(), names.end());
  Require(in.empty(), "the manifest has more parts");
  return manifest;
}

}  // namespace effarchive
