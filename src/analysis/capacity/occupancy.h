// What ran and what waited in each partition, hour by hour.
#pragma once

#include <array>
#include <map>
#include <mutex>

#include "analysis/analysed_archive.h"

namespace effarchive {

// The amounts of one hour, each as a mean over it. Those of a resource are in cores, GiB or GPUs.
struct Occupancy {
  enum Amount : std::uint8_t { kAllocated, kMeasured, kUsed, kWanted };
  enum Other : std::uint8_t { kWaitingJobs = 12, kJudged, kWasted, kCount };

  // The resources are in the order of kHardwareResources.
  static constexpr std::size_t PlaceOf(std::size_t resource, Amount amount) { return 4 * resource + amount; }
  double Of(std::size_t resource, Amount amount) const { return values.at(PlaceOf(resource, amount)); }
  void Add(const Occupancy& other, double weight = 1) {
    for (std::size_t i = 0; i < values.size(); ++i) values.at(i) += weight * other.values.at(i);
  }

  std::array<double, kCount> values{};
};

class OccupancyTimeline {
 public:
  // Its hours count from `origin`, which is the start of one.
  explicit OccupancyTimeline(std::int64_t origin) : origin_(origin) {}

  // On any thread, and in any order.
  void Add(Window span, const Occupancy& amounts);
  // Afterwards: the first hour, and with each further call the next.
  Occupancy TakeHour();

 private:
  // How an hour differs from the one before. They are whole numbers, so that the order of adding leaves no trace.
  using Change = std::array<std::uint64_t, Occupancy::kCount>;
  static constexpr std::int64_t kHoursInChunk = 64;

  Change& ChangeAt(std::int64_t hour) { return chunks_[hour / kHoursInChunk].at(hour % kHoursInChunk); }

  std::int64_t origin_, next_hour_ = 0;
  std::mutex mutex_;
  std::map<std::int64_t, std::array<Change, kHoursInChunk>> chunks_;
  Change level_{};
};

// Of all jobs, for each of the site's partitions. A wait is known only once its job has started.
using OccupancyTimelines = std::map<const PartitionProfile*, OccupancyTimeline>;
OccupancyTimelines TraceOccupancy(const AnalysedArchive& archive, Window period, std::int64_t origin);

}  // namespace effarchive
