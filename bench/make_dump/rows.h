#pragma once

#include <cstdint>
#include <string>

#include "jobs.h"

namespace make_dump {

void PrintHeader();

// Prints a job and its steps as `sacct --parsable2` does.
void PrintJob(const Job& job, const std::string& shown_id, std::int64_t raw_id);

// sacct drops the milliseconds of a CPU time from one hour up.
inline std::int64_t AsPrinted(std::int64_t cpu_ms) { return cpu_ms >= 3'600'000 ? cpu_ms / 1000 * 1000 : cpu_ms; }

}  // namespace make_dump
