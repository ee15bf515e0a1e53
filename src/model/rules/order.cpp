#include "model/rules/order.h"

#include <algorithm>
#include <tuple>

#include "base/merge_sort.h"

namespace effarchive {
namespace {

// What nearly always decides the order, copied out so that sorting stays within the cache.
struct SortKey {
  Number number;
  std::uint64_t form_and_index;
  std::uint64_t step;
  const Record* record;

  bool IsRange() const { return form_and_index >> 60 == static_cast<std::uint64_t>(IdForm::kArrayRange); }
  bool HasSameJob(const SortKey& other) const {
    return number == other.number && form_and_index == other.form_and_index;
  }
  friend bool operator<(const SortKey& a, const SortKey& b) {
    if (!a.HasSameJob(b)) return std::tie(a.number, a.form_and_index) < std::tie(b.number, b.form_and_index);
    if (a.IsRange() && a.record->id.range != b.record->id.range) return a.record->id.range < b.record->id.range;
    return a.step != b.step ? a.step < b.step : *a.record < *b.record;
  }
};

SortKey KeyOf(const Record* record) {
  const auto index = static_cast<std::uint64_t>(record->id.index.OrZero());  // At most 18 digits, so 60 bits.
  return {record->id.number, static_cast<std::uint64_t>(record->id.form) << 60 | index, record->step.hash(), record};
}

}  // namespace

void SortRecords(RecordList& records) {
  std::vector<SortKey> keys;
  keys.reserve(records.size());
  for (const Record* record : records) keys.push_back(KeyOf(record));
  MergeSort(keys, [](const SortKey& a, const SortKey& b) {
    return std::tie(a.number, a.form_and_index) < std::tie(b.number, b.form_and_index);
  });
  for (auto first = keys.begin(); first != keys.end();) {
    const auto last = std::find_if(first, keys.end(), [&](const SortKey& key) { return !key.HasSameJob(*first); });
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
