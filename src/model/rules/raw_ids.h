// Some sources name an array's task or a job's component only by its raw id, such as 127 for `123_4`.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "model/rules/runs.h"

namespace effarchive {

// Unknown for a task whose source does not give it.
inline Number RawIdOf(const Record& record) {
  return record.id.form <= IdForm::kRaw ? record.id.number : record.raw_id;
}
// The raw id for which this record may be the job's; unknown for a step, and for a record with no other id.
Number RawIdClaimedBy(const Record& record);

class RawIdResolver {
 public:
  // It needs all the records that claim a raw id that it will be asked about. They must outlast it.
  explicit RawIdResolver(const RecordList& records);

  // Replaces each IdForm::kRaw record by a copy in `storage` that has the id its job is shown under.
  // One that fits several jobs is dropped, and counted if its place is among the `counted`.
  void Resolve(RecordList& records, std::deque<Record>& storage, Doubts& doubts, const PlaceSpan& counted = {}) const;

 private:
  std::optional<JobId> ShownId(const Record& raw) const;

  std::multimap<Number, const Record*> claims_;
};

inline bool HasRawIdOnly(const Record* record) { return record->id.form == IdForm::kRaw; }

}  // namespace effarchive
