// Most jobs are made of one segment's records. These tell from the manifest alone where others bear on them:
// an id's steps can go on in later segments, a raw id can stand for a task that lies anywhere, and a range of pending
// tasks gives way to the tasks before it.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "archive/store/manifest.h"

namespace effarchive {

// Whether the id lies in several segments.
bool IsCut(const Manifest& manifest, const Place& id);

// Those that begin in the segment, whose jobs it therefore holds. There are none if it has only steps of a cut id.
PlaceSpan OwnIds(const Manifest& manifest, const Segment& segment);

// The other segments that may have a raw id of this one's, where some record has that raw id and no other.
std::vector<const Segment*> LinkedByRawIds(const Manifest& manifest, const Segment& segment);

// Those, and the others that have steps of its own ids, or whose id it has steps of.
std::set<SegmentKey> LinkedSegments(const Manifest& manifest, const Segment& segment);

// The segments whose jobs are not right, given that those with the `written` keys have taken the place of others since
// `before`, each with the jobs of its own records alone.
std::set<SegmentKey> OutdatedSegments(const Manifest& before, const Manifest& now, const std::set<SegmentKey>& written);

// On all threads, but one at a time for the segments of an id that could not be cut to size. `work` gets copies,
// so it may change the manifest.
void ForEachSegmentInParallel(const Manifest& manifest, const std::set<SegmentKey>& keys,
                              const std::function<void(const Segment&)>& work);

}  // namespace effarchive
