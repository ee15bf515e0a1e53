// How well a record fits a run that other records describe.
#pragma once

#include <span>

#include "model/record.h"

namespace effarchive {

enum class Fit {
  kNone,
  kNearby,      // A log's stamp within a day, which may be another zone's.
  kPossible,    // Nothing speaks against it.
  kSameState,   // Nothing speaks against it, and the state agrees.
  kDuring,      // Their times overlap.
  kOtherZone,   // All their stamps differ by one zone's offset.
  kSameTiming,  // The same start, end or length.
  kSameSubmit,
};

// The earliest and the latest that a record says of its run; unknown if it is undated.
constexpr Number FirstMoment(const Record& record) { return record.submit.Or(record.start).Or(record.end); }
constexpr Number LastMoment(const Record& record) {
  return record.end.Or(record.start + record.elapsed_s).Or(record.start).Or(record.submit);
}

// A job that has not ended is heard of again within this time. An id that turns up later has come round again.
inline constexpr std::int64_t kLongestSilenceS = 60 * kDay;

// Whether the records of one id may be copies of each other, written in different time zones.
enum class Zones { kMayDiffer, kAlike };
Zones ZonesOf(std::span<const Record* const> allocations);

bool MayShareCluster(const Record& a, const Record& b);
Fit AllocationFit(const Record& allocation, const Record& run, Zones zones);
// For a scheduler that keeps a job's submit time: kNone for another attempt of the same job, else nothing.
std::optional<Fit> FitApartFromOtherAttempts(const Record& allocation, const Record& run);
Fit StepFit(const Record& step, const Record& run);
// How far apart in time a record and a run can be, and still fit.
std::int64_t LeewaySeconds(const Record& record, Zones zones);

}  // namespace effarchive
