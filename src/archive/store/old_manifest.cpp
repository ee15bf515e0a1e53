#include "archive/store/old_manifest.h"

#include "archive/store/errors.h"

namespace effarchive {
namespace {

Segment DecodeOldSegment(ByteReader& in) {
  Segment segment;
  const std::uint64_t ordinal = in.Varint();
  if (ordinal >= INT64_MAX / kNumbersInOldSegment) throw DamageError("the manifest has a segment beyond any job's id");
  const auto first = static_cast<std::int64_t>(ordinal) * kNumbersInOldSegment;
  const std::int64_t last = first + kNumbersInOldSegment - 1;
  bool has_raw_only = false;
  in.Fields(segment.records.row, segment.records.hash, segment.record_count);
  in.Fields(has_raw_only, segment.raw_ids.first, segment.raw_ids.last);  // Only those beyond its own numbers.
  for (BlockRef& block : segment.jobs) in.Fields(block.row, block.hash);
  in.Fields(segment.job_count, segment.undated_jobs, segment.first_moment, segment.last_moment);
  in.Fields(segment.doubts.ambiguous_records, segment.doubts.shifted_runs, segment.doubts.waiting_steps);

  segment.span = PlaceSpan::OfNumbers(first, last);
  segment.weight = (Number(segment.record_count) * 2).OrZero();  // As if half were steps.
  segment.raw_ids.Add(first);
  segment.raw_ids.Add(last);
  if (has_raw_only) segment.raw_only = {first, last};
  return segment;
}

}  // namespace

Manifest DecodeOldManifest(ByteReader& in) {
  Manifest manifest{.subtotal_names = {"core_ms", "gpu_ms", "cpu_ms", "measured_core_ms", "idle_core_ms",
                                       "peak_byte_ms", "held_byte_ms", "idle_byte_ms", "limited_elapsed_ms", "limit_ms",
                                       "used_gpu_milli_ms", "measured_gpu_ms"}};
  in.Fields(manifest.rules_version, manifest.zone, manifest.last_input, manifest.rejected_lines);
  for (std::uint64_t left = in.Varint(); left > 0; --left) {
    const Segment segment = DecodeOldSegment(in);
    manifest.segments.emplace(segment.key(), segment);
  }
  // An empty name ends the attachments. Format 1 has nothing after them.
  while (!in.empty()) {
    const std::string name(in.String());
    if (name.empty()) break;
    in.Fields(manifest.attachments[name].row, manifest.attachments[name].hash);
  }
  for (auto& [key, segment] : manifest.segments) {
    if (!in.empty()) in.Fields(segment.subtotals.row, segment.subtotals.hash);
  }
  for (auto& [key, segment] : manifest.segments) {
    if (!in.empty()) in.Fields(segment.doubts.runs_without_first_steps);
  }
  return manifest;
}

}  // namespace effarchive
