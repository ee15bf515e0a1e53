#include "model/rules/order.h"

#include <algorithm>
#include <tuple>

#include "base/merge_sort.h"

namespace effarchive {
namespace {

// The place nearly always decides the order. It is copied out, so that sorting stays within the cache.
struct SortKey {
  Place place;
  const Record* record;

  // Among those of one id.
  friend bool operator<(const SortKey& a, const SortKey& b) {
    if (a.place.step != b.place.step) return a.place.step < b.place.step;
    return std::tie(a.record->id.range, a.record->step, *a.record) <
           std::tie(b.record->id.range, b.record->step, *b.record);
  }
};

}  // namespace

RecordList PointersTo(const std::vector<Record>& records) {
  RecordList pointers;
  pointers.reserve(records.size());
  for (const Record& record : records) pointers.push_back(&record);
  return pointers;
}

void SortRecords(RecordList& records) {
  std::vector<SortKey> keys;
  keys.reserve(records.size());
  for (const Record* record : records) keys.push_back({PlaceOf(*record), record});
  MergeSort(keys, [](const SortKey& a, const SortKey& b) {
    return std::tie(a.place.number, a.place.task) < std::tie(b.place.number, b.place.task);
  });
  for (auto first = keys.begin(); first != keys.end();) {
    const auto last =
        std::find_if(first, keys.end(), [&](const SortKey& key) { return !key.place.HasIdOf(first->place); });
    std::sort(first, last);
    first = last;
  }
  std::ranges::transform(keys, records.begin(), &SortKey::record);
}

bool SayTheSame(const Record& a, const Record& b) {
  if (a.step != b.step || a.id != b.id) return false;
  Record from_same_inputs = b;
  from_same_inputs.inputs = a.inputs;
  return a == from_same_inputs;
}

}  // namespace effarchive
