#include "model/rules/raw_ids.h"

#include <algorithm>
#include <map>
#include <optional>

#include "model/rules/fit.h"

namespace effarchive {
namespace {

using RecordsByRawId = std::multimap<Number, const Record*>;

// An id comes round again only after months.
bool MayBeOneJob(const Record& a, const Record& b) {
  constexpr std::int64_t kGap = 30 * kDay;
  return MayShareCluster(a, b) && FirstMoment(a) - LastMoment(b) <= kGap && FirstMoment(b) - LastMoment(a) <= kGap;
}

std::optional<JobId> ShownId(const Record& raw, const RecordsByRawId& shown) {
  std::optional<JobId> found;
  std::optional<JobId> range;
  const auto [first, last] = shown.equal_range(raw.id.number);
  for (auto entry = first; entry != last; ++entry) {
    const Record& candidate = *entry->second;
    if (!MayBeOneJob(raw, candidate)) continue;
    if (candidate.id.form == IdForm::kArrayRange) {
      // A range holds the array's raw id only until its last task starts.
      if (!raw.IsStep() && !raw.start && raw.elapsed_s.OrZero() == 0) range = candidate.id;
    } else if (found && *found != candidate.id) {
      return std::nullopt;
    } else {
      found = candidate.id;
    }
  }
  return found.value_or(range.value_or(JobId{.number = raw.id.number}));
}

}  // namespace

void ResolveRawIds(RecordList& records, std::deque<Record>& storage, Doubts& doubts) {
  const auto is_raw = [](const Record* record) { return record->id.form == IdForm::kRaw; };
  if (std::ranges::none_of(records, is_raw)) return;

  RecordsByRawId shown;
  for (const Record* record : records) {
    const Number raw_id = record->id.form == IdForm::kPlain ? record->id.number : record->raw_id;
    if (raw_id && !is_raw(record) && !record->IsStep()) shown.emplace(raw_id, record);
  }
  for (const Record*& record : records) {
    if (!is_raw(record)) continue;
    if (const std::optional<JobId> id = ShownId(*record, shown)) {
      Record& resolved = storage.emplace_back(*record);
      resolved.id = *id;
      record = &resolved;
    }
  }
  doubts.ambiguous_records += static_cast<std::int64_t>(std::erase_if(records, is_raw));
  SortRecords(records);
}

}  // namespace effarchive
