#include "archive/links.h"

#include <algorithm>

#include "base/parallel.h"

namespace effarchive {
namespace {

// Those of the segment's raw ids that may be a record's only id. Such a record lies at the place of that number.
std::vector<NumberSpan> RawIdsAtStake(const Manifest& manifest, const Segment& segment) {
  std::vector<NumberSpan> spans;
  const NumberSpan own = segment.raw_ids;
  if (own.IsEmpty()) return spans;
  for (const Segment* other : manifest.SegmentsIn(PlaceSpan::OfNumbers(*own.first, *own.last))) {
    if (own.Overlaps(other->raw_only)) spans.push_back(own.Within(other->raw_only));
  }
  return spans;
}

}  // namespace

bool IsCut(const Manifest& manifest, const Place& id) { return manifest.SegmentsIn(PlaceSpan::OfId(id)).size() > 1; }

PlaceSpan OwnIds(const Manifest& manifest, const Segment& segment) {
  const auto [first, last] = segment.span;
  const bool begins_here = manifest.FirstSegmentFrom(first.IdStart()).key() == segment.key();
  return {begins_here ? first.IdStart() : first.IdEnd().Next(), last.IdEnd()};
}

std::vector<const Segment*> LinkedByRawIds(const Manifest& manifest, const Segment& segment) {
  std::vector<const Segment*> linked;
  const std::vector<NumberSpan> at_stake = RawIdsAtStake(manifest, segment);
  if (at_stake.empty()) return linked;
  for (const auto& entry : manifest.segments) {
    const Segment& other = entry.second;
    const auto has_some = [&](NumberSpan raw_ids) { return other.raw_ids.Overlaps(raw_ids); };
    if (other.key() != segment.key() && std::ranges::any_of(at_stake, has_some)) linked.push_back(&other);
  }
  return linked;
}

std::set<SegmentKey> LinkedSegments(const Manifest& manifest, const Segment& segment) {
  std::set<SegmentKey> linked;
  for (const Segment* other : LinkedByRawIds(manifest, segment)) linked.insert(other->key());
  for (const Segment* other : manifest.SegmentsIn(OwnIds(manifest, segment))) linked.insert(other->key());
  linked.insert(manifest.FirstSegmentFrom(segment.key().IdStart()).key());
  linked.erase(segment.key());
  return linked;
}

std::set<SegmentKey> OutdatedSegments(const Manifest& before, const Manifest& now,
                                      const std::set<SegmentKey>& written) {
  const auto is_untouched = [&](SegmentKey key) { return now.segments.contains(key) && !written.contains(key); };
  std::set<SegmentKey> outdated;
  std::vector<PlaceSpan> changed;
  for (const auto& [key, segment] : before.segments) {
    if (is_untouched(key)) continue;
    changed.push_back(segment.span);
    std::ranges::copy_if(LinkedSegments(before, segment), std::inserter(outdated, outdated.end()), is_untouched);
  }
  for (const auto& [key, segment] : now.segments) {
    if (is_untouched(key)) continue;
    changed.push_back(segment.span);
    std::set<SegmentKey> linked = LinkedSegments(now, segment);
    if (!linked.empty()) outdated.insert(key);
    outdated.merge(linked);
  }
  for (const SegmentKey key : outdated) changed.push_back(now.segments.at(key).span);

  for (const auto& [key, segment] : now.segments) {
    if (!segment.has_range_of_first_number) continue;
    const PlaceSpan array = PlaceSpan::OfNumbers(key.number, key.number);
    const auto is_of_array = [&](const PlaceSpan& span) { return span.Overlaps(array); };
    if (is_untouched(key) ? std::ranges::any_of(changed, is_of_array) : now.SegmentsIn(array).size() > 1)
      outdated.insert(key);
  }
  return outdated;
}

void ForEachSegmentInParallel(const Manifest& manifest, const std::set<SegmentKey>& keys,
                              const std::function<void(const Segment&)>& work) {
  std::vector<Segment> segments;
  segments.reserve(keys.size());
  for (const SegmentKey key : keys) segments.push_back(manifest.segments.at(key));
  const auto is_heavy = [&](const Segment& segment) {
    return std::max(segment.weight, manifest.FirstSegmentFrom(segment.key().IdStart()).weight) > kHeavyWeight;
  };
  ForEachInParallelUnlessHeavy(std::move(segments), is_heavy, work);
}

}  // namespace effarchive
