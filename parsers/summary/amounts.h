// Durations, sizes and shares as summaries print them. One whose unit is in doubt is not read.
#pragma once

#include <optional>
#include <string_view>

#include "base/number.h"
#include "model/record.h"

namespace effarchive::summary {

// `s`, `hours`. Unknown for any other word.
Number MillisecondsInUnit(std::string_view word);

// Each removes an amount from the front of `text`. `unit` is that of a bare number, which is otherwise unknown.
using TakeAmount = Number (*)(std::string_view& text, Number unit);
// `1-02:03:04`, `02:03.456`, `1 day, 2:03:04`, `2h 3m 4s`, `1.5 hours`. Not `02:03`, which may be hours and minutes.
Number TakeMilliseconds(std::string_view& text, Number unit);
// `2.50G`, `22.5 GB`, `4160kb`, in powers of 1024.
Number TakeBytes(std::string_view& text, Number unit);

// Any of the parts of `62.5%  02:30:00 of 04:00:00 core-walltime`.
struct Share {
  Number percent_milli, amount, whole;
  MemoryScope scope = MemoryScope::kJob;  // From `10G/node`, `4000Mc` or `2 GB per core`.
};

// Nothing if the value is no such thing.
std::optional<Share> ReadShare(std::string_view value, TakeAmount take, Number unit);

}  // namespace effarchive::summary
