// Makes one record of several that describe the same run or step.
#pragma once

#include <span>

#include "model/record.h"

namespace effarchive {

// Whether the job or step had not ended when the record was written.
constexpr bool IsSnapshot(const Record& record) { return IsLive(record.state) || record.source == Source::kSstat; }

// Whether two names agree, as far as they are known: a table may have cut either, leaving a `+`.
bool NamesAgree(Text a, Text b);

// A final record beats a snapshot, accounting beats a printed summary, the longer beats one that `sacct -T` clipped,
// and exact beats rounded. The values themselves break ties, so that arrival never does.
bool Outranks(const Record* a, const Record* b);

// Each field from the first record that has it. `records` is sorted by Outranks.
Record Unite(std::span<const Record* const> records, TextPool& texts);

}  // namespace effarchive
