// Quantities as people read them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace effarchive {

std::string FormatCount(std::int64_t count);         // 1,234,567
std::string FormatDuration(std::int64_t seconds);    // 1-02:03:04, as Slurm prints it
std::string FormatClockHours(std::int64_t seconds);  // 26:03:04, as PBS and Grid Engine take it
std::string FormatBytes(double bytes);               // 22.5 GiB
// "4G" where that is exact, else "3500M", rounded up: as a job's script asks for memory.
std::string FormatWholeUnits(std::int64_t bytes, std::string_view gibibytes, std::string_view mebibytes);
// "1 job", "1,200 jobs".
std::string Plural(std::int64_t count, std::string_view noun);
// "a, b and c".
std::string ListInWords(std::span<const std::string> items);
// "a, b or c", each after `prefix`.
std::string Alternatives(std::span<const std::string_view> names, std::string_view prefix = {});

}  // namespace effarchive
