// Sizes, counts and durations as schedulers print them and spreadsheets save them. What cannot be read is unknown.
#pragma once

#include <cmath>
#include <string_view>

#include "base/number.h"

namespace effarchive {

// `12`, `12.0`, and with a suffix in powers of 1024, `1.50K`.
Number ParseCount(std::string_view text);

// Bytes: `628748K`, `2.50G`, `2,50G`, `22.5 GB`, `5GiB`, `32gb`, all in powers of 1024. A bare number is bytes.
Number ParseSize(std::string_view text);

// Whether a size has the two decimals to which Slurm rounds it.
constexpr bool IsRoundedSize(std::string_view text) { return text.size() > 4 && text[text.size() - 4] == '.'; }

// Milliseconds: `[D-]H:MM:SS[.fff]` with any number of hours, `MM:SS[.fff]`, and pandas's `2 days 01:00:00`.
Number ParseDurationMs(std::string_view text);
inline Number ParseDuration(std::string_view text) { return ParseDurationMs(text) / 1000; }

// Thousandths of a percent: `71.2%`, `71.2`.
Number ParsePercentMilli(std::string_view text);

// Rounded. Unknown if it is negative or absurd.
inline Number WholeAmount(Real amount) {
  return amount >= 0 && amount < 1e17 ? Number(std::llround(OrNan(amount))) : Number();
}

// Removes any decimal point or comma and its digits, and returns that share of `unit`, rounded to the nearest.
std::int64_t TakeFractionOf(std::int64_t unit, std::string_view& text);

// `GB`, `kbytes`; `h`, `mins`, `Days`. Unknown for any other word.
Number BytesInUnit(std::string_view word);
Number SecondsInUnit(std::string_view word);

// Seconds in a clock as people type it for sbatch: `[D-]H:M:S`, `D-H:M` or `M:S`. ParseDurationMs must refuse most of
// these, since in a dump they are the sign of a cell that was cut short.
Number ParseTypedClock(std::string_view text);

}  // namespace effarchive
