#include "model/rules/raw_ids.h"

#include <algorithm>

#include "model/rules/fit.h"

namespace effarchive {
namespace {

// An id comes round again only after months.
bool MayBeOneJob(const Record& a, const Record& b) {
  constexpr std::int64_t kGap = 30 * kDay;
  return MayShareCluster(a, b) && FirstMoment(a) - LastMoment(b) <= kGap && FirstMoment(b) - LastMoment(a) <= kGap;
}

}  // namespace

Number RawIdClaimedBy(const Record& record) {
  return record.IsStep() || HasRawIdOnly(&record) ? Number() : RawIdOf(record);
}

RawIdResolver::RawIdResolver(const RecordList& records) {
  for (const Record* record : records) {
    if (const Number raw_id = RawIdClaimedBy(*record)) claims_.emplace(raw_id, record);
  }
}

std::optional<JobId> RawIdResolver::ShownId(const Record& raw) const {
  std::optional<JobId> found;
  std::optional<JobId> range;
  const auto [first, last] = claims_.equal_range(raw.id.number);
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

void RawIdResolver::Resolve(RecordList& records, std::deque<Record>& storage, Doubts& doubts,
                            const PlaceSpan& counted) const {
  for (const Record*& record : records) {
    if (!HasRawIdOnly(record)) continue;
    if (const std::optional<JobId> id = ShownId(*record)) {
      Record& resolved = storage.emplace_back(*record);
      resolved.id = *id;
      record = &resolved;
    } else {
      doubts.ambiguous_records += counted.Holds(PlaceOf(*record));
    }
  }
  std::erase_if(records, HasRawIdOnly);
}

}  // namespace effarchive
