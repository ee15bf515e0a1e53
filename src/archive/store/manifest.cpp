#include "archive/store/manifest.h"

#include <algorithm>

#include "archive/codec/bytes.h"
#include "archive/store/format.h"
#include "archive/store/old_manifest.h"

namespace effarchive {
namespace {

// It follows the checksum. Formats 1 and 2 have their rules' version there, which is never 0.
constexpr char kVersionFollows = 0;

// These list the members once, for a ByteWriter and a ByteReader alike.
void CodeSettings(auto& coder, auto& manifest) {
  coder.Fields(manifest.rules_version, manifest.zone, manifest.last_input, manifest.rejected_lines);
}

void CodeSegment(auto& coder, auto& segment) {
  CodeSpan(coder, segment.span);
  ForEachBlockOf(segment, [&](auto& block) { coder.Fields(block.row, block.hash); });
  coder.Fields(segment.record_count, segment.weight);
  coder.Fields(segment.raw_ids.first, segment.raw_ids.last, segment.raw_only.first, segment.raw_only.last,
               segment.has_range_of_first_number);
  coder.Fields(segment.job_count, segment.undated_jobs, segment.first_moment, segment.last_moment);
  auto& doubts = segment.doubts;
  coder.Fields(doubts.ambiguous_records, doubts.shifted_runs, doubts.waiting_steps, doubts.runs_without_first_steps,
               doubts.records_of_either_hour);
  for (auto& span : segment.bounds) coder.Fields(span.first, span.last);
}

Manifest DecodeTodaysManifest(ByteReader& in) {
  Manifest manifest{.subtotal_names = {}};
  CheckFormatVersion(static_cast<std::int64_t>(in.Varint()));
  CodeSettings(in, manifest);
  for (std::uint64_t left = in.Varint(); left > 0; --left) manifest.subtotal_names.emplace_back(in.String());
  for (std::uint64_t left = in.Varint(); left > 0; --left) {
    Segment segment;
    CodeSegment(in, segment);
    manifest.segments.emplace_hint(manifest.segments.end(), segment.key(), segment);
  }
  for (std::uint64_t left = in.Varint(); left > 0; --left) {
    BlockRef& block = manifest.attachments[std::string(in.String())];
    in.Fields(block.row, block.hash);
  }
  return manifest;
}

auto FindFirstFrom(const Place& place, const std::map<SegmentKey, Segment>& segments) {
  const auto next = segments.upper_bound(place);
  return next != segments.begin() && std::prev(next)->second.span.last >= place ? std::prev(next) : next;
}

}  // namespace

std::vector<const Segment*> Manifest::SegmentsIn(const PlaceSpan& span) const {
  std::vector<const Segment*> found;
  if (span.IsEmpty()) return found;
  for (auto entry = FindFirstFrom(span.first, segments); entry != segments.end() && entry->first <= span.last; ++entry)
    found.push_back(&entry->second);
  return found;
}

const Segment& Manifest::FirstSegmentFrom(const Place& place) const { return FindFirstFrom(place, segments)->second; }

std::set<SegmentKey> Manifest::Keys() const {
  std::set<SegmentKey> keys;
  for (const auto& [key, segment] : segments) keys.insert(keys.end(), key);
  return keys;
}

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
  body.Fields(kVersionFollows, kFormatVersion);  // SQLite's header has it too, but no checksum.
  CodeSettings(body, manifest);
  body.Varint(manifest.subtotal_names.size());
  for (const std::string& name : manifest.subtotal_names) body.String(name);
  body.Varint(manifest.segments.size());
  for (const auto& [key, segment] : manifest.segments) CodeSegment(body, segment);
  body.Varint(manifest.attachments.size());
  for (const auto& [name, block] : manifest.attachments) body.Fields(name, block.row, block.hash);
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
  const bool is_old = ByteReader(in).Varint() != kVersionFollows;
  if (!is_old) in.Varint();
  Manifest manifest = is_old ? DecodeOldManifest(in) : DecodeTodaysManifest(in);
  Require(in.empty(), "the manifest has more parts");
  return manifest;
}

}  // namespace effarchive
