// The one order in which the rules take records, whatever order they arrived in.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "model/place.h"

namespace effarchive {

using RecordList = std::vector<const Record*>;

RecordList PointersTo(const std::vector<Record>& records);

// By place, then with each step's records together, then by every other field.
void SortRecords(RecordList& records);

// Whether they differ in nothing but the inputs that held them. After SortRecords, such records are neighbours.
bool SayTheSame(const Record& a, const Record& b);

// Those of the sorted records that lie in the span.
inline std::span<const Record* const> RecordsIn(const PlaceSpan& span, std::span<const Record* const> sorted) {
  const auto place_of = [](const Record* record) { return PlaceOf(*record); };
  const auto first = std::ranges::lower_bound(sorted, span.first, {}, place_of);
  return {first, std::ranges::upper_bound(first, sorted.end(), span.last, {}, place_of)};
}

}  // namespace effarchive
