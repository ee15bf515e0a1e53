#include "parsers/slurm/sacct/cells.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/values.h"

namespace effarchive::sacct {
namespace {

// Slurm prints its "no value" markers, 2^64 less a little, as if they were figures.
constexpr std::int64_t kLongestCpuTimeMs = std::int64_t{1} << 52;

// A spreadsheet saves a long number as `1.23457E+11`.
Number ParseScientific(std::string_view cell) {
  const Real real = Contains(cell, "+") ? ParseReal(cell) : std::nullopt;
  return real && *real >= 0 && *real < 1e18 ? Number(std::llround(*real)) : Number();
}

}  // namespace

bool MeansUnknown(std::string_view cell) {
  constexpr std::array kWords{"Unknown", "None", "UNLIMITED", "Partition_Limit", "INVALID", "N/A",
                              "NA",      "NaN",  "NaT",       "(null)",          "NULL"};
  return std::ranges::any_of(kWords, [&](std::string_view word) { return EqualsIgnoringCase(cell, word); });
}

bool IsOutOfRange(std::string_view cell) {
  const std::size_t digits = std::ranges::find_if_not(cell, IsDigit) - cell.begin();
  return cell.ends_with('?') || digits > 18 || (digits >= 5 && Contains("-.TPE", cell.substr(digits, 1)));
}

Number ParseCpuTime(std::string_view cell) {
  const Number milliseconds = ParseDurationMs(cell);
  return milliseconds < kLongestCpuTimeMs ? milliseconds : Number();
}

Number ParseAnyCount(std::string_view cell) {
  const Number count = ParseCount(cell);
  return count ? count : ParseScientific(cell);
}

Number ParseAnySize(std::string_view cell) {
  const Number bytes = ParseSize(cell);
  return bytes ? bytes : ParseScientific(cell);
}

// Unlike sizes, in powers of 1000.
Number ParseEnergy(std::string_view cell) {
  if (cell.empty()) return {};
  const std::size_t power = std::string_view("KMGTP").find(cell.back()) + 1;
  const double joules = ParseReal(cell.substr(0, cell.size() - (power > 0))).value_or(0) * std::pow(1000.0, power);
  return joules >= 1 && joules < 1e18 ? Number(std::llround(joules)) : Number();
}

// A spreadsheet takes the two for hours and minutes, and saves `0:125` as `2:05`, `02:05:00` or
// `02:05:00 AM`. sacct itself never gives both.
std::pair<Number, Number> ParseExitCode(std::string_view cell) {
  std::string_view rest = cell;
  Number status = TakeDigits(rest);
  const bool is_padded = rest.starts_with(":0");
  Number signal = Consume(rest, ":") ? TakeDigits(rest) : Number();
  if (!rest.empty()) {
    const Number seconds = ParseDuration(cell);
    if (!signal || !seconds || *seconds % kMinute != 0) return {};
    status = seconds / kHour;
  }
  if (status > 0 && signal > 0 && (is_padded || !rest.empty())) return {0, status * 60 + signal};
  return {status, signal};
}

}  // namespace effarchive::sacct
